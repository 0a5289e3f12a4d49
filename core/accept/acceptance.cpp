#include "core/accept/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/accept/conclusion.hpp"
#include "core/accept/library_verdict.hpp"
#include "core/accept/staged_run.hpp"
#include "core/accept/tickets.hpp"

namespace commtest::accept {
namespace {

using Names = std::vector<std::string>;

std::vector<report::Published> run_cases(const Plan& plan, Runner& runner, StagedRun& stages) {
  harness::Cases all = plan.measurements;
  if (plan.burn_in) all.push_back(*plan.burn_in);
  all.insert(all.end(), plan.benchmarks.begin(), plan.benchmarks.end());
  all.insert(all.end(), plan.conformance.begin(), plan.conformance.end());
  if (runner.has_home_job()) return stages.run_in_one_go(all);
  runner.announce(all);
  stages.survey();
  std::vector<report::Published> timings = stages.run(plan.benchmarks);
  stages.run(plan.conformance);
  if (plan.burn_in) stages.burn_in();
  return timings;
}

void flag_missing_suites(const Policy& policy, report::Report& report) {
  for (const std::string& suite : policy.required_suites.value_or(Names())) {
    if (std::ranges::count(report.cases, suite, &report::CaseResult::suite) > 0) continue;
    report.findings.push_back(report::inconclusive(
        {}, fmt::format("the policy requires the suite {}, which --suite leaves out", suite)));
  }
}

}  // namespace

Acceptance run_acceptance(const Plan& plan, Runner& runner, report::Report& report) {
  StagedRun stages(plan, runner, report);
  std::vector<report::Published> published = run_cases(plan, runner, stages);
  stages.blame_hosts_for_failures();
  flag_missing_suites(plan.policy, report);
  blame_library(plan.library_suites, report);
  stages.close();

  std::vector<HostProfile> hosts = stages.roster().profiles();
  std::vector<HostProfile> listed = hosts;
  for (const std::string& name : plan.left_out) listed.push_back({.name = name, .ranks = 0});
  conclude(stages.log(), plan.policy, report, listed);
  if (hosts.empty() && stages.log().evidence()) hosts = stages.log().evidence()->hosts();
  return {std::move(published), stages.roster(), std::move(hosts)};
}

void add_tickets(const Acceptance& acceptance, const CommandOnSlots& command_on,
                 report::Report& report) {
  const std::vector<HostProfile>& hosts = acceptance.hosts;
  const auto command_on_names = [&](const Names& names, const Names& flags) {
    Slots slots;
    for (const std::string& name : names) {
      const auto listed = acceptance.roster.find(name);
      const auto host = std::ranges::find(hosts, name, &HostProfile::name);
      slots.push_back(listed ? acceptance.roster.slots_of({*listed}).front()
                             : harness::HostSlots{name, host == hosts.end() ? 0 : host->ranks});
    }
    return command_on(slots, flags);
  };
  add_tickets(hosts, command_on_names, report);
}

}  // namespace commtest::accept
