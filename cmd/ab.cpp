#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <random>

#include "cmd/command.hpp"
#include "cmd/in_turns.hpp"
#include "cmd/modules.hpp"
#include "cmd/name_option.hpp"
#include "cmd/number_options.hpp"
#include "cmd/selection.hpp"
#include "core/ab/findings.hpp"
#include "core/harness/suite_options.hpp"
#include "core/launch/driver.hpp"
#include "core/support/errors.hpp"

namespace commtest::cmd {
namespace {

using ab::Both;
using ab::kBase;
using ab::kNew;
using ab::Side;

struct SideOptions {
  std::string mpi;
  std::vector<std::string> assignments;
};

struct AbOptions {
  SessionOptions session;
  Both<SideOptions> sides;
  std::vector<std::string> suites;
  BenchFlags bench{.sizes = kFewSizes};
  std::optional<int> pairs;
  double threshold = tracking::kUsualPairedThreshold;
};

// Both sides draw the same inputs, so that their problems can be compared.
SessionOptions options_of_side(const AbOptions& options, Side side, std::uint64_t seed) {
  SessionOptions own = options.session;
  own.seed = seed;
  own.launch.label = ab::kSideNames[side];
  if (!options.sides[side].mpi.empty()) own.launch.mpi = options.sides[side].mpi;
  const std::vector<std::string>& assignments = options.sides[side].assignments;
  own.launch.environment = harness::parse_environment({assignments.rbegin(), assignments.rend()});
  if (side == kBase) own.outputs.write_no_files();
  return own;
}

void run_suites(Session& base, Session& latest, const Selection& selection,
                const harness::Cases& cases, const CLI::App* root) {
  const CommandFor command_for = [root](const harness::Case&) { return root; };
  base.run(cases, command_for);
  latest.hold_against(base.report());
  latest.run(cases, command_for);
  selection.flag_unproven(latest.report(), {});
  ab::compare_problems(base.report(), base.work(cases).issues, latest.report());
}

int run_ab(const AbOptions& options, launch::InPlace& in_place) {
  const suites::bench::Options timing = options.bench.suite_options();
  const bool has_suites = !asks_for_no_suite(options.suites);
  const std::uint64_t seed = options.session.seed.value_or(std::random_device()());
  const Both<SessionOptions> own = {options_of_side(options, kBase, seed),
                                    options_of_side(options, kNew, seed)};
  const std::unique_ptr<Session> latest = open_apart(own[kNew], in_place);
  std::unique_ptr<Session> base;
  try {
    base = open_apart(own[kBase], in_place);
  } catch (const UsageError&) {
    if (run_has_started()) latest->claim_outputs();  // the base's library is broken
    throw;
  }
  set_options(latest->settings(), timing);
  const BenchChoice choice = those_that_take_turns(catalogue().benchmarks(latest->settings()),
                                                   options.bench.filters_or_usual());
  const Selection selection{options.suites};
  const harness::Cases cases =
      has_suites ? selection.cases_to_run(latest->settings()) : harness::Cases();
  latest->claim_outputs();
  if (has_suites)
    run_suites(*base, *latest, selection, cases, options.session.command->get_parent());

  const std::vector<tracking::Pairs> timed =
      time_sides(*base, *latest, choice, options.pairs, options.threshold,
                 *options.session.command->get_parent());
  report::Report& result = latest->report();
  Json& section = result.extra["ab"] =
      ab::describe_sides({base->driver().variant(), latest->driver().variant()}, options.threshold);
  section["benchmarks"] = judge_pairs(timed, options.threshold, result);
  add_timing_caveats(result);
  return latest->finish();
}

void add_side_options(CLI::App& app, Side side, SideOptions& options) {
  const char* const name = ab::kSideNames[side];
  app.add_option(fmt::format("--{}-mpi", name), options.mpi,
                 fmt::format("The library of the {} side (default: as --mpi)", name))
      ->type_name("PREFIX")
      ->check(not_empty("prefix"));
  app.add_option(fmt::format("--{}-env", name), options.assignments,
                 fmt::format("A variable for the ranks of the {} side; may be repeated", name))
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->check([](const std::string& text) {
        const std::size_t equals = text.find('=');
        const bool is_sound = equals != 0 && equals != text.npos &&
                              text.find_first_of(" \t") > equals && text.front() != '-';
        return is_sound ? "" : fmt::format("\"{}\" is not of the form NAME=VALUE", text);
      });
}

}  // namespace

void add_ab(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<AbOptions>();
  CLI::App& app =
      *root.add_subcommand("ab", "Tell whether a new library or setting is safe to roll out");
  for (const Side side : {kBase, kNew}) add_side_options(app, side, options->sides[side]);
  app.add_option("--suite", options->suites,
                 "The conformance suites of both sides, or none (default: all)")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
  options->bench.add_options(app);
  add_whole_option(
      app, "--launches", 1, 1000,
      [options](std::uint64_t count) { options->pairs = static_cast<int>(count); },
      "The pairs of launches (default: 10, and up to 40 where they do not decide)");
  add_percent_option(app, "--threshold", options->threshold, "The slowdown that must be ruled out");
  options->session.launch.default_ranks = 2;
  options->session.add_io_option(app);
  options->session.add_options(app);
  commands.push_back(
      {.app = &app,
       .run_ranks = [options](launch::InPlace& in_place) { return run_ab(*options, in_place); },
       .launch = &options->session.launch});
}

}  // namespace commtest::cmd
