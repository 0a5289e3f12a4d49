#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cmd/bench_choice.hpp"
#include "cmd/campaign.hpp"
#include "cmd/command.hpp"
#include "cmd/engine_options.hpp"
#include "cmd/modules.hpp"
#include "cmd/number_options.hpp"
#include "cmd/selection.hpp"
#include "cmd/session.hpp"
#include "core/accept/bad_hosts.hpp"
#include "core/accept/conclusion.hpp"
#include "core/accept/library_verdict.hpp"
#include "core/accept/summary.hpp"
#include "core/accept/tickets.hpp"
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

// Returns what the benchmarks published.
std::vector<Published> run_cases(Session& session, Campaign& campaign, const harness::Cases& own,
                                 const harness::Cases& benchmarks,
                                 const harness::Cases& conformance, bool library_must_pass) {
  harness::Cases all = own;
  append(all, benchmarks);
  append(all, conformance);
  if (session.driver().has_home_job()) return campaign.run_in_one_go(all);
  session.announce(all);
  campaign.survey();
  std::vector<Published> timings = campaign.run(benchmarks);
  accept::Findings& findings = session.report().findings;
  const std::size_t before = findings.size();
  campaign.run(conformance);
  if (!library_must_pass) accept::excuse_job_failures(std::span(findings).subspan(before));
  if (own.back().id == suites::accept::kBurnInCase) campaign.burn_in();
  return timings;
}

void judge_library(const AcceptOptions& options, const accept::Policy& policy,
                   report::Report& report) {
  std::set<std::string> excused(suites::conformance_names().begin(),
                                suites::conformance_names().end());
  excused.erase("topology");  // it judges the rank table
  for (const std::string& suite : options.engine.suites_named()) excused.erase(suite);
  for (const std::string& suite : policy.required_suites.value_or(Names())) {
    excused.erase(suite);
    if (std::ranges::count(report.cases, suite, &report::CaseResult::suite) > 0) continue;
    report.findings.push_back(report::inconclusive(
        {}, fmt::format("the policy requires the suite {}, which --suite leaves out", suite)));
  }
  if (!options.session.strict) accept::excuse_library(excused, report);
}

void add_tickets(Session& session, const Campaign& campaign) {
  const accept::Roster& roster = campaign.roster();
  const auto& evidence = campaign.log().evidence();
  std::vector<accept::HostProfile> hosts = roster.profiles();
  if (hosts.empty() && evidence) hosts = evidence->hosts();
  const auto command_on = [&](const Names& names, const Names& flags) {
    accept::Slots slots;
    for (const std::string& name : names) {
      const auto listed = roster.find(name);
      const auto host = std::ranges::find(hosts, name, &accept::HostProfile::name);
      slots.push_back(listed ? roster.slots_of({*listed}).front()
                             : harness::HostSlots{name, host == hosts.end() ? 0 : host->ranks});
    }
    return session.command_on(slots, flags);
  };
  accept::add_tickets(hosts, command_on, session.report());
}

int run_accept(AcceptOptions& options, launch::InPlace& in_place) {
  options.session.other_inputs = {options.policy, options.baseline};
  Session session(options.session, in_place);
  options.earlier_bad_hosts = session.outputs().present_text(kBadHostsFlag);
  report::Report& report = session.report();
  const accept::Policy policy = load_policy(options);
  options.engine.apply(session);
  reject_refused_table(report);
  harness::Settings& settings = session.settings();
  const suites::accept::Options probes{policy.criteria, options.session.launch.timeout_seconds,
                                       options.duration};
  set_options(settings, probes);

  const std::optional<Selection> selection = choose_suites(options.suites, policy);
  const harness::Cases conformance =
      selection ? selection->cases_to_run(settings) : harness::Cases();
  const BenchChoice whole_job = whole_job_benchmarks(settings);
  harness::Cases own = suite_cases(suites::accept::Options::kSuite, settings);
  if (options.duration == 0) own.pop_back();
  // The root command runs a conformance case alone. A measurement means nothing without the others.
  const auto command_for = [&](const harness::Case& test) {
    return suites::is_conformance_suite(test.suite()) ? options.session.command->get_parent()
                                                      : nullptr;
  };
  Campaign campaign(session, command_for, probes, own);
  const bool library_must_pass =
      options.session.strict || !policy.required_suites.value_or(Names()).empty();
  add_benchmarks(whole_job.benchmarks,
                 run_cases(session, campaign, own, whole_job.cases, conformance, library_must_pass),
                 report);
  campaign.follow_failures(conformance);
  judge_library(options, policy, report);
  selection.value_or(Selection()).flag_unproven(report, options.engine.suites_named());
  campaign.close();

  std::vector<accept::HostProfile> listed = campaign.roster().profiles();
  for (const std::string& name : session.driver().left_out())
    listed.push_back({.name = name, .ranks = 0});
  accept::conclude(campaign.log(), policy, report, listed);
  add_tickets(session, campaign);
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
                 "Required suites, expected hosts, limits and tolerances")
      ->type_name("FILE");
  app.add_option("--baseline", options->baseline,
                 "The --json report of an accepted run, to hold this one to")
      ->type_name("FILE");
  SessionOptions& session = options->session;
  session.judge_table_size = true;
  session.needs_every_host = true;
  session.launch.roll_call = suites::accept::kRollCall;
  session.add_options(app);
  options->engine.add_options(app);
  session.outputs.add_option(app, kBadHostsFlag, "Write the bad hosts, one name a line",
  [&earlier = options->earlier_bad_hosts](const report::Report& report) { return accept::render_bad_hosts(report, earlier); });
  session.outputs.keep_progress_apart();
  commands.push_back(
      {.app = &app,
       .run_ranks = [options](launch::InPlace& in_place) { return run_accept(*options, in_place); },
       .launch = &session.launch});
}

}  // namespace commtest::cmd
