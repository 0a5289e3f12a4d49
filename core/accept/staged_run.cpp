#include "core/accept/staged_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/accept/findings.hpp"
#include "core/accept/isolation.hpp"
#include "core/accept/library_verdict.hpp"
#include "core/accept/wording.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using report::Published;
using report::Severity;
using report::Status;

// Not by a signal that the library's own faults raise.
bool was_killed(const harness::Problem& trouble) {
  return trouble.status == Status::crash &&
         !matches_any(trouble.observed, {"died of*", "called exit*"});
}

report::CaseResult& row_of(const std::string& id, report::Report& report) {
  return *std::ranges::find(report.cases, id, &report::CaseResult::id);
}

}  // namespace

StagedRun::StagedRun(const Plan& plan, Runner& runner, report::Report& report)
    : plan_(plan), runner_(runner), report_(report), roster_(runner.hosts()) {}

bool StagedRun::is_over() const { return is_broken_ || runner_.is_interrupted(); }

const harness::Case& StagedRun::measurement(const std::string& id) const {
  return *std::ranges::find(plan_.measurements, id, &harness::Case::id);
}

bool StagedRun::is_burn_in(const std::string& id) const {
  return plan_.burn_in && plan_.burn_in->id == id;
}

bool StagedRun::needs_whole_table(const harness::Case& test) const {
  return plan_.table && plan_.table_suites.contains(test.suite());
}

MeasurementLog StagedRun::read(const std::vector<Published>& published) {
  MeasurementLog log;
  for (const Published& entry : published) {
    if (std::ranges::count(plan_.measurements, entry.case_id, &harness::Case::id) > 0)
      log.add(entry.data);
  }
  if (log.evidence()) roster_.learn(log.evidence()->hosts());
  return log;
}

void StagedRun::take_burn_in(const std::vector<Published>& published, BurnInLog& log) {
  for (const Published& entry : published) {
    if (!is_burn_in(entry.case_id)) continue;
    log.add(entry.data, entry.arrived);
    if (is_reading(entry.data)) log_.add(entry.data);
  }
  Findings& findings = report_.findings;
  Findings earlier = findings;
  if (const auto& evidence = log_.evidence()) {
    std::ranges::move(suspect_findings(*evidence, diagnose(*evidence, plan_.policy.criteria)),
                      std::back_inserter(earlier));
  }
  std::ranges::move(log.new_findings(earlier), std::back_inserter(findings));
  burnt_seconds_ = log.seconds();
  runner_.resume_burn_in_at(burnt_seconds_);
}

std::vector<Published> StagedRun::run_in_one_go(const harness::Cases& cases) {
  std::vector<Published> published = runner_.run_all(cases);
  roster_ = Roster(runner_.hosts());
  log_ = read(published);
  is_broken_ = !runner_.can_start_jobs() ||
               std::ranges::count(report_.cases, Status::not_run, &report::CaseResult::status) > 0;
  BurnInLog burn_in(plan_.policy.criteria);
  take_burn_in(published, burn_in);
  return published;
}

void StagedRun::survey() {
  std::optional<UnfinishedCase> unexplained;
  while (true) {
    const StageResult stage = runner_.run_stage(plan_.measurements);
    log_ = read(stage.published);
    if (stage.unfinished.empty() || is_over()) break;
    const UnfinishedCase& ended = stage.unfinished.front();
    if (ended.case_id == plan_.roll_call ? explain_silence(log_) : recover(ended)) {
      unexplained.reset();
      continue;
    }
    is_broken_ = is_broken_ || unexplained || ended.case_id == plan_.roll_call ||
                 roster_.present().size() < 2;
    if (is_over()) return;
    unexplained = ended;
  }
  if (unexplained) blame_suspect(*unexplained);
  if (const auto& evidence = log_.evidence())
    set_aside_corrupt(suspect_findings(*evidence, diagnose(*evidence, plan_.policy.criteria)));
}

std::vector<Published> StagedRun::run(harness::Cases cases) {
  std::vector<Published> published;
  std::vector<UnfinishedCase> killed;  // their cases get a second run
  while (!is_over()) {
    std::erase_if(cases, [&](const harness::Case& test) {
      if (roster_.is_whole() || !needs_whole_table(test)) return false;
      row_of(test.id, report_) = {.id = test.id,
                                  .suite = test.suite(),
                                  .status = Status::skip,
                                  .message = "needs every host of the rank table"};
      return true;
    });
    if (cases.empty()) break;
    StageResult stage = runner_.run_stage(cases);
    std::ranges::move(stage.published, std::back_inserter(published));
    if (stage.unfinished.empty() || is_over()) break;
    const bool has_lost_hosts = call_roll() == Roll::some_lost;
    std::erase_if(cases, [&](const harness::Case& test) {
      const report::CaseResult& row = row_of(test.id, report_);
      if (stage.put_off.contains(test.id) || (has_lost_hosts && fails_run(row.status, false)))
        return false;
      const auto ended = std::ranges::find(stage.unfinished, test.id, &UnfinishedCase::case_id);
      if (ended == stage.unfinished.end() || !was_killed(ended->trouble) ||
          test.effect == harness::Effect::kills ||
          std::ranges::count(killed, test.id, &UnfinishedCase::case_id) > 0) {
        return true;
      }
      killed.push_back(*ended);
      return false;
    });
  }
  for (const UnfinishedCase& ended : killed) {
    if (!fails_run(row_of(ended.case_id, report_).status, false)) blame_suspect(ended);
  }
  return published;
}

void StagedRun::burn_in() {
  BurnInLog log(plan_.policy.criteria);
  Findings& findings = report_.findings;
  for (bool goes_on = true; goes_on && !is_over() && log.seconds() < plan_.burn_in_seconds;) {
    const StageResult stage = runner_.run_stage({*plan_.burn_in});
    const auto before = std::ssize(findings);
    take_burn_in(stage.published, log);
    if (stage.unfinished.empty() || is_over()) {
      goes_on = set_aside_corrupt({findings.begin() + before, findings.end()});
      continue;
    }
    // What a dying job saw of its links says less than the jobs after it.
    findings.erase(
        std::remove_if(findings.begin() + before, findings.end(),
                       [](const auto& one) { return one.kind.starts_with("unreachable"); }),
        findings.end());
    const std::size_t first = findings.size();
    goes_on = recover(stage.unfinished.front()) || blame_suspect(stage.unfinished.front());
    for (std::size_t i = first; i < findings.size(); ++i) log.stamp(findings[i]);
  }
}

void StagedRun::blame_hosts_for_failures() {
  if (is_over()) return;
  const harness::Cases& cases = plan_.conformance;
  Results failed;
  for (const harness::Case& test : cases) {
    const report::CaseResult& row = row_of(test.id, report_);
    // Cases that kill ranks meet races, which would pass for a host's doing.
    if (row.status > Status::not_run && test.effect != harness::Effect::kills &&
        !needs_whole_table(test)) {
      failed.push_back(row);
    }
  }
  const auto try_cases = [&](const std::set<std::string>& ids, const std::vector<Slots>& groups) {
    harness::Cases chosen = cases;
    std::erase_if(chosen, [&](const harness::Case& test) { return !ids.contains(test.id); });
    std::vector<Results> results;
    for (GroupResult& result : runner_.try_on(groups, chosen))
      results.push_back(std::move(result.results));
    return results;
  };
  std::ranges::move(follow_failures(failed, roster_, try_cases),
                    std::back_inserter(report_.findings));
}

void StagedRun::close() {
  if (plan_.burn_in_seconds > 0) {
    report_.findings.push_back(
        {Severity::info,
         "burn-in",
         {},
         fmt::format("{} of {}", span_of_time(std::min(burnt_seconds_, plan_.burn_in_seconds)),
                     span_of_time(plan_.burn_in_seconds))});
  }
  // Earlier attempts have left their mark, but their cases were run again.
  report_.run.complete = true;
  for (report::CaseResult& result : report_.cases) {
    if (result.status == Status::not_run || result.status >= Status::timeout)
      report_.run.complete = false;
    if (result.status != Status::not_run || runner_.has_home_job()) continue;
    if (is_over())
      result.message = is_broken_ ? "an earlier case has the cause" : "the run was interrupted";
    if (is_burn_in(result.id) && burnt_seconds_ > 0) result.message = "the burn-in was interrupted";
  }
}

bool StagedRun::recover(const UnfinishedCase& ended) {
  const Roll roll = call_roll();
  if (roll != Roll::all_present) return roll == Roll::some_lost;
  return isolate(measurement(is_burn_in(ended.case_id) ? plan_.traffic : ended.case_id));
}

GroupResult StagedRun::roll_on(const Group& hosts) {
  return runner_.try_on({roster_.slots_of(hosts)}, {measurement(plan_.roll_call)}).front();
}

StagedRun::Roll StagedRun::call_roll() {
  if (roster_.present().size() < 2) return Roll::all_present;
  const GroupResult result = roll_on(roster_.present());
  if (result.trouble.empty()) return Roll::all_present;
  if (explain_silence(read(result.published))) return Roll::some_lost;
  is_broken_ = true;
  return Roll::broken;
}

bool StagedRun::explain_silence(const MeasurementLog& roll) {
  Group hosts;
  Findings findings;
  if (const auto& evidence = roll.evidence()) {
    Diagnosis diagnosis = diagnose(*evidence, plan_.policy.criteria);
    std::erase_if(diagnosis.suspects,
                  [](const auto& one) { return one.fault != Fault::unreachable; });
    std::vector<Pair> dead;
    for (const Suspect& suspect : diagnosis.suspects) dead.push_back(suspect.subject);
    for (const int host : cover_of(dead)) {
      if (const auto listed = roster_.find(evidence->hosts()[host].name)) hosts.push_back(*listed);
    }
    findings = suspect_findings(*evidence, diagnosis);
  }
  if (!set_aside(hosts)) return isolate(measurement(plan_.roll_call)) || avoid_fatal_link(roll);
  std::ranges::move(findings, std::back_inserter(report_.findings));
  return true;
}

// For a link whose first use ends the job. Either end may be the cause, so neither is blamed.
bool StagedRun::avoid_fatal_link(const MeasurementLog& roll) {
  const std::vector<Pair>& links = roll.interrupted();
  if (links.size() != 1 || roster_.present().size() < 3 || is_over()) return false;
  const auto host = roster_.find(roll.evidence()->hosts()[links.front().high].name);
  if (!host) return false;
  Group rest = roster_.present();
  std::erase(rest, *host);
  if (!roll_on(rest).trouble.empty()) return false;
  std::ranges::move(interruption_findings(roll), std::back_inserter(report_.findings));
  return set_aside({*host});
}

bool StagedRun::isolate(const harness::Case& test) {
  const auto culprits = accept::isolate(roster_.present(), [&](const std::vector<Group>& groups) {
    std::vector<Slots> slots;
    for (const Group& group : groups) slots.push_back(roster_.slots_of(group));
    std::vector<std::string> reasons;
    for (const GroupResult& result : runner_.try_on(slots, {test}))
      reasons.push_back(result.trouble);
    return reasons;
  });
  Group hosts;
  for (const auto& culprit : culprits) hosts.push_back(culprit.first);
  if (is_over() || !set_aside(hosts)) return false;
  const bool is_roll_call = test.id == plan_.roll_call;
  for (const auto& [host, reason] : culprits) {
    const std::string& name = roster_.profile(host).name;
    report_.findings.push_back(
        {Severity::error,
         is_roll_call ? report::kUnreachableHost : report::kFailedHost,
         {name},
         fmt::format("{} {}: {}", name,
                     is_roll_call ? "cannot run a job" : "does not finish " + test.id,
                     with_cause_first(reason))});
  }
  return true;
}

// For a job that ended early only once. It fails the run even if no host can be named.
bool StagedRun::blame_suspect(const UnfinishedCase& ended) {
  const auto host = roster_.find(ended.suspects.size() == 1 ? ended.suspects.front() : "");
  const std::string reason = with_cause_first(ended.trouble.text());
  Findings& findings = report_.findings;
  if (!host) {
    findings.push_back(
        {.kind = "unfinished",
         .message = fmt::format("a job ended once, in {}: {}", ended.case_id, reason)});
    return false;
  }
  if (std::ranges::count(roster_.present(), *host) == 0) return false;
  const std::string& name = roster_.profile(*host).name;
  findings.push_back(
      {Severity::error,
       report::kFailedHost,
       {name},
       fmt::format("{} dropped out of a job, in {}: {}", name, ended.case_id, reason)});
  return set_aside({*host});
}

// They would make every later case fail.
bool StagedRun::set_aside_corrupt(const Findings& findings) {
  Group hosts;
  for (const report::Finding& finding : findings) {
    if (!finding.kind.starts_with("corrupt-")) continue;
    if (const auto host = roster_.find(finding.hosts.back())) hosts.push_back(*host);
  }
  return set_aside(hosts);
}

bool StagedRun::set_aside(const Group& hosts) {
  if (hosts.empty() || hosts.size() >= roster_.present().size()) return false;
  for (const int host : hosts) roster_.set_aside(host);
  runner_.place_on(roster_.slots_of(roster_.present()),
                   plan_.table ? std::optional(roster_.pods_among(*plan_.table)) : std::nullopt);
  return true;
}

}  // namespace commtest::accept
