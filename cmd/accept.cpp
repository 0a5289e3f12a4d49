#include <algorithm>
#include <memory>

#include "cmd/bench_choice.hpp"
#include "cmd/command.hpp"
#include "cmd/engine_options.hpp"
#include "cmd/modules.hpp"
#include "cmd/selection.hpp"
#include "cmd/session.hpp"
#include "core/accept/conclusion.hpp"
#include "core/accept/summary.hpp"
#include "core/harness/suite_options.hpp"
#include "core/ranktable/load.hpp"
#include "core/report/json.hpp"
#include "suites/accept/options.hpp"
#include "suites/bench/options.hpp"
#include "suites/names.hpp"

namespace commtest::cmd {
namespace {

struct AcceptOptions {
  SessionOptions session;
  EngineOptions engine;
  std::string policy;
  std::string baseline;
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

BenchChoice whole_job_benchmarks(harness::Settings& settings) {
  set_options(settings, suites::bench::Options{.sizes = {8, 1 << 20}});
  return choose_benchmarks(
      catalogue().benchmarks(settings),
      {"allreduce/float32/sum/8", "allreduce/float32/sum/1048576", "agree/healthy"});
}

// The opening case goes before the conformance suites, which would each hang on a dead link.
harness::Cases cases_in_order(const harness::Cases& conformance, const BenchChoice& whole_job,
                              const harness::Settings& settings) {
  harness::Cases cases = suite_cases(suites::accept::Options::kSuite, settings);
  cases.insert(cases.begin() + 1, conformance.begin(), conformance.end());
  append(cases, whole_job.cases);
  return cases;
}

// Other commands only warn of a table that HCCL would refuse, since they can use it.
void reject_refused_table(report::Report& report) {
  for (report::Finding& finding : report.findings) {
    if (finding.kind == ranktable::kRefused) finding.severity = report::Severity::error;
  }
}

int run_accept(AcceptOptions& options, launch::InPlace& in_place) {
  options.session.other_inputs = {options.policy, options.baseline};
  options.session.judge_table_size = true;
  Session session(options.session, in_place);
  const accept::Policy policy = load_policy(options);
  options.engine.apply(session);
  reject_refused_table(session.report());
  harness::Settings& settings = session.settings();
  set_options(settings,
              suites::accept::Options{policy.criteria, options.session.launch.timeout_seconds});

  const Selection selection{policy.required_suites.value_or(std::vector<std::string>())};
  const bool wants_suites = !policy.required_suites || !selection.suites.empty();
  const harness::Cases conformance =
      wants_suites ? selection.cases_to_run(settings) : harness::Cases();
  const BenchChoice whole_job = whole_job_benchmarks(settings);
  // The root command runs a conformance case alone. A measurement means nothing without the others.
  const auto command_for = [&](const harness::Case& test) {
    return suites::is_conformance_suite(test.suite()) ? options.session.command->get_parent()
                                                      : nullptr;
  };
  const auto published = session.run(cases_in_order(conformance, whole_job, settings), command_for);
  add_benchmarks(whole_job.benchmarks, published, session.report());
  selection.flag_unproven(session.report(), options.engine.suites_named());

  accept::MeasurementLog log;
  for (const Published& entry : published) {
    if (entry.case_id.starts_with(suites::accept::Options::kSuite)) log.add(entry.data);
  }
  accept::conclude(log, policy, session.report());
  return session.finish();
}

}  // namespace

void add_accept(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<AcceptOptions>();
  CLI::App& app =
      *root.add_subcommand("accept", "Test a cluster, and name its bad hosts and links");
  app.add_option("--policy", options->policy,
                 "Required suites, expected hosts, limits and tolerances")
      ->type_name("FILE");
  app.add_option("--baseline", options->baseline,
                 "The --json report of an accepted run, to hold this one to")
      ->type_name("FILE");
  options->session.add_options(app);
  options->engine.add_options(app);
  options->session.outputs.add_option(app, "--bad-hosts", "Write the bad hosts, one name a line",
                                      accept::render_bad_hosts);
  commands.push_back(
      {.app = &app,
       .run_ranks = [options](launch::InPlace& in_place) { return run_accept(*options, in_place); },
       .launch = &options->session.launch,
       .opening_case = suites::accept::kOpeningCase});
}

}  // namespace commtest::cmd
