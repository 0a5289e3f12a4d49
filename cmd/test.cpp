#include <algorithm>
#include <memory>

#include "cmd/algorithms.hpp"
#include "cmd/command.hpp"
#include "cmd/engine_options.hpp"
#include "cmd/number_options.hpp"
#include "cmd/program_option.hpp"
#include "cmd/selection.hpp"
#include "cmd/session.hpp"

namespace commtest::cmd {
namespace {

struct TestOptions {
  Selection selection;
  SessionOptions session;
  EngineOptions engine;
  int repeat = 1;
  bool large = false;
  bool algorithms = false;
  bool components = false;
};

int run_tests(TestOptions& options, launch::InPlace& in_place) {
  const auto names_topology = [](const std::string& name) { return name.starts_with("topology"); };
  options.session.judge_table_size =
      std::ranges::any_of(options.selection.suites, names_topology) ||
      std::ranges::any_of(options.selection.filters, names_topology);
  Session session(options.session, in_place);
  options.engine.apply(session);
  session.settings().large = options.large;
  const harness::Cases cases = options.selection.cases_to_run(session.settings());
  session.report().run.unselected_cases = static_cast<int>(
      std::ssize(Selection().cases_to_run(session.settings())) - std::ssize(cases));
  const CommandFor command_for = [&](const harness::Case&) { return options.session.command; };
  session.run(cases, command_for, options.repeat);
  std::vector<Forced> kinds;
  if (options.algorithms) kinds.push_back(Forced::algorithms);
  if (options.components) kinds.push_back(Forced::components);
  run_forced(kinds, session, cases, command_for, options.repeat);
  options.selection.flag_unproven(session.report(), options.engine.suites_named());
  return session.finish();
}

}  // namespace

void add_test(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<TestOptions>();
  options->selection.add_options(root);
  add_whole_option(
      root, "--repeat", 1, 100000,
      [options](std::uint64_t count) { options->repeat = static_cast<int>(count); },
      "Run each case this often, and count its failures");
  root.add_flag("--algorithms", options->algorithms,
                "Run the sweeps of op and coll again under each of the library's algorithms");
  root.add_flag("--components", options->components,
                "Run the suites that move data again under each of the library's components");
  root.add_flag("--large", options->large,
                "Add the cases past 2^31 elements or bytes, which take minutes and up to 20 GiB");
  root.add_option("--baseline", options->session.baselines,
                  "An earlier --json report, whose problems count as known; may be repeated")
      ->type_name("REPORT")
      ->allow_extra_args(false);
  root.add_flag("--fail-fast", options->session.fail_fast, "Stop at the first new problem");
  add_program_option(root, options->session.programs);
  options->session.add_io_option(root);
  options->session.add_options(root);
  root.get_option("--no-known-issues")->excludes("--baseline");
  options->engine.add_options(root);
  commands.push_back(
      {.app = &root,
       .run_ranks = [options](launch::InPlace& in_place) { return run_tests(*options, in_place); },
       .launch = &options->session.launch});
}

}  // namespace commtest::cmd
