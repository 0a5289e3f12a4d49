#include <memory>
#include <set>

#include "cmd/accept_runner.hpp"
#include "cmd/bench_choice.hpp"
#include "cmd/command.hpp"
#include "cmd/engine_options.hpp"
#include "cmd/modules.hpp"
#include "cmd/number_options.hpp"
#include "cmd/selection.hpp"
#include "cmd/session.hpp"
#include "core/accept/acceptance.hpp"
#include "core/accept/bad_hosts.hpp"
#include "core/accept/summary.hpp"
#include "core/harness/suite_options.hpp"
#include "core/launch/driver.hpp"
#include "core/ranktable/load.hpp"
#include "core/report/json.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"
#include "suites/accept/options.hpp"
#include "suites/bench/options.hpp"
#include "suites/names.hpp"

namespace commtest::cmd {
namespace {

using Names = std::vector<std::string>;

constexpr const char* kBadHostsFlag = "--bad-hosts";

struct AcceptOptions {
  SessionOptions session;
  EngineOptions engine;
  std::string policy;
  std::string baseline;
  Names suites;
  double duration = 0;
  std::string earlier_bad_hosts;
};

accept::Policy load_policy(const AcceptOptions& options) {
  accept::Policy policy;
  if (!options.policy.empty())
    policy = accept::read_policy(options.policy, suites::conformance_names());
  if (!options.baseline.empty()) {
    accept::adopt_baseline(report::read_report(options.baseline), "baseline " + options.baseline,
                           policy.criteria);
  }
  return policy;
}

// None if no suite is to run.
std::optional<Selection> choose_suites(const Names& asked, const accept::Policy& policy) {
  if (asks_for_no_suite(asked)) return std::nullopt;
  if (!asked.empty() || !policy.required_suites) return Selection{asked};
  if (policy.required_suites->empty()) return std::nullopt;
  return Selection{*policy.required_suites};
}

BenchChoice whole_job_benchmarks(harness::Settings& settings) {
  set_options(settings, suites::bench::Options{.sizes = {8, 1 << 20}});
  return choose_benchmarks(
      catalogue().benchmarks(settings),
      {"allreduce/float32/sum/8", "allreduce/float32/sum/1048576", "agree/healthy"});
}

// Other commands only warn of a table that HCCL would refuse, since they can use it.
void reject_refused_table(report::Report& report) {
  for (report::Finding& finding : report.findings) {
    if (finding.kind == ranktable::kRefused) finding.severity = report::Severity::error;
  }
}

// Without those that judge something else: the rank table, or a vendor's library.
std::set<std::string> library_suites(const EngineOptions& engine) {
  std::set<std::string> names(suites::conformance_names().begin(),
                              suites::conformance_names().end());
  names.erase("topology");
  for (const std::string& suite : engine.suites_named()) names.erase(suite);
  return names;
}

void add_measurements(const harness::Settings& settings, double duration, accept::Plan& plan) {
  for (harness::Case& test : suite_cases(suites::accept::Options::kSuite, settings)) {
    if (test.id == suites::accept::kChecksCase && plan.policy.checks.empty()) continue;
    if (test.id != suites::accept::kBurnInCase) {
      plan.measurements.push_back(std::move(test));
    } else if (duration > 0) {
      plan.burn_in = std::move(test);
    }
  }
  plan.roll_call = suites::accept::kRollCall;
  plan.traffic = suites::accept::kTrafficCase;
  plan.burn_in_seconds = duration;
}

int run_accept(AcceptOptions& options, launch::InPlace& in_place) {
  options.session.other_inputs = {options.policy, options.baseline};
  Session session(options.session, in_place);
  options.earlier_bad_hosts = session.outputs().present_text(kBadHostsFlag);
  report::Report& report = session.report();
  harness::Settings& settings = session.settings();
  accept::Plan plan{.policy = load_policy(options),
                    .library_suites = library_suites(options.engine),
                    .table = settings.table,
                    .table_suites = {"topology", "engine-ctx"},
                    .left_out = session.driver().left_out()};
  options.engine.apply(session);
  reject_refused_table(report);
  const suites::accept::Options probes{.criteria = plan.policy.criteria,
                                       .timeout_seconds = options.session.launch.timeout_seconds,
                                       .duration = options.duration,
                                       .checks = plan.policy.checks};
  set_options(settings, probes);

  const std::optional<Selection> selection = choose_suites(options.suites, plan.policy);
  if (selection) plan.conformance = selection->cases_to_run(settings);
  const BenchChoice whole_job = whole_job_benchmarks(settings);
  plan.benchmarks = whole_job.cases;
  add_measurements(settings, options.duration, plan);
  // The root command runs a conformance case alone. A measurement means nothing without the others.
  const auto command_for = [&](const harness::Case& test) {
    return suites::is_conformance_suite(test.suite()) ? options.session.command->get_parent()
                                                      : nullptr;
  };
  AcceptRunner runner(session, command_for, probes);
  const accept::Acceptance acceptance = accept::run_acceptance(plan, runner, report);

  add_benchmarks(whole_job.benchmarks, acceptance.published, report);
  selection.value_or(Selection()).flag_unproven(report, options.engine.suites_named());
  const auto command_on = [&](const accept::Slots& hosts, const Names& flags) {
    return session.command_on(hosts, flags);
  };
  accept::add_tickets(acceptance, command_on, report);
  return session.finish();
}

}  // namespace

void add_accept(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<AcceptOptions>();
  CLI::App& app =
      *root.add_subcommand("accept", "Test a cluster, and name its bad hosts and links");
  app.add_option("--suite", options->suites,
                 "The conformance suites to run, or none (default: the policy's, else all)")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_duration_option(app, "--duration", options->duration,
                      "End with a burn-in of this length, such as 30m");
  app.add_option("--policy", options->policy,
                 "Required suites, expected hosts, limits, tolerances and the site's own checks")
      ->type_name("FILE");
  app.add_option("--baseline", options->baseline,
                 "The --json report of an accepted run, to hold this one to")
      ->type_name("FILE");
  SessionOptions& session = options->session;
  session.judge_table_size = true;
  session.needs_every_host = true;
  session.launch.roll_call = suites::accept::kRollCall;
  session.add_io_option(app);
  session.add_options(app);
  options->engine.add_options(app);
  session.outputs.add_option(app, kBadHostsFlag, "Write the bad hosts, one name a line",
                             [&earlier = options->earlier_bad_hosts](const report::Report& report) {
                               return accept::render_bad_hosts(report, earlier);
                             });
  session.outputs.keep_progress_apart();
  commands.push_back(
      {.app = &app,
       .run_ranks = [options](launch::InPlace& in_place) { return run_accept(*options, in_place); },
       .launch = &session.launch});
}

}  // namespace commtest::cmd
