#include "cmd/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/accept/findings.hpp"
#include "core/accept/isolation.hpp"
#include "core/accept/library_verdict.hpp"
#include "core/accept/wording.hpp"
#include "core/harness/suite_options.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

using accept::Group;
using report::Severity;
using report::Status;
using suites::accept::kBurnInCase;
using suites::accept::kRollCall;
using suites::accept::kTrafficCase;

// The cases of these suites hold the job against the whole rank table.
bool needs_whole_table(const harness::Case& test) {
  return test.suite() == "topology" || test.suite() == "engine-ctx";
}

// Not by a signal that the library's own faults raise.
bool was_killed(const harness::Problem& trouble) {
  return trouble.status == Status::crash &&
         !matches_any(trouble.observed, {"died of*", "called exit*"});
}

report::CaseResult& row_of(const std::string& id, report::Report& report) {
  return *std::ranges::find(report.cases, id, &report::CaseResult::id);
}

}  // namespace

Campaign::Campaign(Session& session, CommandFor command_for, suites::accept::Options options,
                   harness::Cases own)
    : session_(session),
      command_for_(std::move(command_for)),
      options_(std::move(options)),
      own_(std::move(own)),
      roster_(session.driver().hosts()),
      table_(session.settings().table) {}

bool Campaign::is_over() const { return is_broken_ || launch::stop_signal() != 0; }

const harness::Case& Campaign::own(const char* id) const {
  return *std::ranges::find(own_, id, &harness::Case::id);
}

accept::MeasurementLog Campaign::read(const std::vector<Published>& published) {
  accept::MeasurementLog log;
  for (const Published& entry : published) {
    if (entry.case_id.starts_with(options_.kSuite) && entry.case_id != kBurnInCase)
      log.add(entry.data);
  }
  if (log.evidence()) roster_.learn(log.evidence()->hosts());
  return log;
}

void Campaign::take_burn_in(const std::vector<Published>& published, accept::BurnInLog& log) {
  for (const Published& entry : published) {
    if (entry.case_id == kBurnInCase) log.add(entry.data, entry.arrived);
  }
  accept::Findings& findings = session_.report().findings;
  accept::Findings earlier = findings;
  if (const auto& evidence = log_.evidence()) {
    std::ranges::move(suspect_findings(*evidence, diagnose(*evidence, options_.criteria)),
                      std::back_inserter(earlier));
  }
  std::ranges::move(log.new_findings(earlier), std::back_inserter(findings));
  options_.burnt = log.seconds();
  set_options(session_.settings(), options_);
}

std::vector<Published> Campaign::run_in_one_go(const harness::Cases& cases) {
  std::vector<Published> published = session_.run(cases, command_for_);
  roster_ = accept::Roster(session_.driver().hosts());
  log_ = read(published);
  is_broken_ =
      !session_.can_start_jobs() ||
      std::ranges::count(session_.report().cases, Status::not_run, &report::CaseResult::status) > 0;
  accept::BurnInLog burn_in(options_.criteria);
  take_burn_in(published, burn_in);
  return published;
}

void Campaign::survey() {
  harness::Cases cases = own_;
  std::erase_if(cases, [](const harness::Case& test) { return test.id == kBurnInCase; });
  std::optional<Mishap> unexplained;
  while (true) {
    const Harvest harvest = session_.run_stage(cases, command_for_);
    log_ = read(harvest.published);
    if (harvest.mishaps.empty() || is_over()) break;
    const Mishap& mishap = harvest.mishaps.front();
    if (mishap.case_id == kRollCall ? explain_silence(log_) : recover(mishap)) {
      unexplained.reset();
      continue;
    }
    is_broken_ =
        is_broken_ || unexplained || mishap.case_id == kRollCall || roster_.present().size() < 2;
    if (is_over()) return;
    unexplained = mishap;
  }
  if (unexplained) blame_suspect(*unexplained);
  if (const auto& evidence = log_.evidence())
    set_aside_corrupt(suspect_findings(*evidence, diagnose(*evidence, options_.criteria)));
}

std::vector<Published> Campaign::run(harness::Cases cases) {
  std::vector<Published> published;
  std::vector<Mishap> killed;  // their cases get a second run
  while (!is_over()) {
    std::erase_if(cases, [&](const harness::Case& test) {
      if (!table_ || roster_.is_whole() || !needs_whole_table(test)) return false;
      row_of(test.id, session_.report()) = {.id = test.id,
                                            .suite = test.suite(),
                                            .status = Status::skip,
                                            .message = "needs every host of the rank table"};
      return true;
    });
    if (cases.empty()) break;
    Harvest harvest = session_.run_stage(cases, command_for_);
    std::ranges::move(harvest.published, std::back_inserter(published));
    if (harvest.mishaps.empty() || is_over()) break;
    const bool has_lost_hosts = call_roll() == Roll::some_lost;
    std::erase_if(cases, [&](const harness::Case& test) {
      const report::CaseResult& row = row_of(test.id, session_.report());
      if (row.message == launch::kPaused || (has_lost_hosts && fails_run(row.status, false)))
        return false;
      const auto mishap = std::ranges::find(harvest.mishaps, test.id, &Mishap::case_id);
      if (mishap == harvest.mishaps.end() || !was_killed(mishap->trouble) ||
          test.effect == harness::Effect::kills ||
          std::ranges::count(killed, test.id, &Mishap::case_id) > 0) {
        return true;
      }
      killed.push_back(*mishap);
      return false;
    });
  }
  for (const Mishap& mishap : killed) {
    if (!fails_run(row_of(mishap.case_id, session_.report()).status, false)) blame_suspect(mishap);
  }
  return published;
}

void Campaign::burn_in() {
  accept::BurnInLog log(options_.criteria);
  accept::Findings& findings = session_.report().findings;
  for (bool goes_on = true; goes_on && !is_over() && log.seconds() < options_.duration;) {
    const Harvest harvest = session_.run_stage({own(kBurnInCase)}, command_for_);
    const auto before = std::ssize(findings);
    take_burn_in(harvest.published, log);
    if (harvest.mishaps.empty() || is_over()) {
      goes_on = set_aside_corrupt({findings.begin() + before, findings.end()});
      continue;
    }
    // What a dying job saw of its links says less than the jobs after it.
    findings.erase(
        std::remove_if(findings.begin() + before, findings.end(),
                       [](const auto& one) { return one.kind.starts_with("unreachable"); }),
        findings.end());
    const std::size_t first = findings.size();
    goes_on = recover(harvest.mishaps.front()) || blame_suspect(harvest.mishaps.front());
    for (std::size_t i = first; i < findings.size(); ++i) log.stamp(findings[i]);
  }
}

void Campaign::follow_failures(const harness::Cases& cases) {
  if (is_over()) return;
  accept::Results failed;
  for (const harness::Case& test : cases) {
    const report::CaseResult& row = row_of(test.id, session_.report());
    // Cases that kill ranks meet races, which would pass for a host's doing.
    if (row.status > Status::not_run && test.effect != harness::Effect::kills &&
        !(table_ && needs_whole_table(test))) {
      failed.push_back(row);
    }
  }
  const auto try_cases = [&](const std::set<std::string>& ids,
                             const std::vector<accept::Slots>& groups) {
    harness::Cases chosen = cases;
    std::erase_if(chosen, [&](const harness::Case& test) { return !ids.contains(test.id); });
    std::vector<accept::Results> results;
    for (Trial& trial : session_.try_on(groups, chosen))
      results.push_back(std::move(trial.results));
    return results;
  };
  std::ranges::move(accept::follow_failures(failed, roster_, try_cases),
                    std::back_inserter(session_.report().findings));
}

void Campaign::close() {
  report::Report& report = session_.report();
  if (options_.duration > 0) {
    report.findings.push_back(
        {Severity::info,
         "burn-in",
         {},
         fmt::format("{} of {}", span_of_time(std::min(options_.burnt, options_.duration)),
                     span_of_time(options_.duration))});
  }
  // Earlier attempts have left their mark, but their cases were run again.
  report.run.complete = true;
  for (report::CaseResult& result : report.cases) {
    if (result.status == Status::not_run || result.status >= Status::timeout)
      report.run.complete = false;
    if (result.status != Status::not_run || session_.driver().has_home_job()) continue;
    if (is_over())
      result.message = is_broken_ ? "an earlier case has the cause" : "the run was interrupted";
    if (result.id == kBurnInCase && options_.burnt > 0)
      result.message = "the burn-in was interrupted";
  }
}

bool Campaign::recover(const Mishap& mishap) {
  const Roll roll = call_roll();
  if (roll != Roll::all_present) return roll == Roll::some_lost;
  return isolate(own(mishap.case_id == kBurnInCase ? kTrafficCase : mishap.case_id.c_str()));
}

Trial Campaign::roll_on(const Group& hosts) {
  return session_.try_on({roster_.slots_of(hosts)}, {own(kRollCall)}).front();
}

Campaign::Roll Campaign::call_roll() {
  if (roster_.present().size() < 2) return Roll::all_present;
  const Trial trial = roll_on(roster_.present());
  if (trial.trouble.empty()) return Roll::all_present;
  if (explain_silence(read(trial.published))) return Roll::some_lost;
  is_broken_ = true;
  return Roll::broken;
}

bool Campaign::explain_silence(const accept::MeasurementLog& roll) {
  Group hosts;
  accept::Findings findings;
  if (const auto& evidence = roll.evidence()) {
    accept::Diagnosis diagnosis = diagnose(*evidence, options_.criteria);
    std::erase_if(diagnosis.suspects,
                  [](const auto& one) { return one.fault != accept::Fault::unreachable; });
    std::vector<accept::Pair> dead;
    for (const accept::Suspect& suspect : diagnosis.suspects) dead.push_back(suspect.subject);
    for (const int host : accept::cover_of(dead)) {
      if (const auto listed = roster_.find(evidence->hosts()[host].name)) hosts.push_back(*listed);
    }
    findings = suspect_findings(*evidence, diagnosis);
  }
  if (!set_aside(hosts)) return isolate(own(kRollCall)) || avoid_fatal_link(roll);
  std::ranges::move(findings, std::back_inserter(session_.report().findings));
  return true;
}

// For a link whose first use ends the job. Either end may be the cause, so neither is blamed.
bool Campaign::avoid_fatal_link(const accept::MeasurementLog& roll) {
  const std::vector<accept::Pair>& links = roll.interrupted();
  if (links.size() != 1 || roster_.present().size() < 3 || is_over()) return false;
  const auto host = roster_.find(roll.evidence()->hosts()[links.front().high].name);
  if (!host) return false;
  Group rest = roster_.present();
  std::erase(rest, *host);
  if (!roll_on(rest).trouble.empty()) return false;
  std::ranges::move(interruption_findings(roll), std::back_inserter(session_.report().findings));
  return set_aside({*host});
}

bool Campaign::isolate(const harness::Case& test) {
  const auto culprits = accept::isolate(roster_.present(), [&](const std::vector<Group>& groups) {
    std::vector<accept::Slots> slots;
    for (const Group& group : groups) slots.push_back(roster_.slots_of(group));
    std::vector<std::string> reasons;
    for (const Trial& trial : session_.try_on(slots, {test})) reasons.push_back(trial.trouble);
    return reasons;
  });
  Group hosts;
  for (const auto& culprit : culprits) hosts.push_back(culprit.first);
  if (is_over() || !set_aside(hosts)) return false;
  const bool is_roll_call = test.id == kRollCall;
  for (const auto& [host, reason] : culprits) {
    const std::string& name = roster_.profile(host).name;
    session_.report().findings.push_back(
        {Severity::error,
         is_roll_call ? report::kUnreachableHost : report::kFailedHost,
         {name},
         fmt::format("{} {}: {}", name,
                     is_roll_call ? "cannot run a job" : "does not finish " + test.id,
                     accept::with_cause_first(reason))});
  }
  return true;
}

// For a mishap that did not happen again. It fails the run even if no host can be named.
bool Campaign::blame_suspect(const Mishap& mishap) {
  const auto host = roster_.find(mishap.suspects.size() == 1 ? mishap.suspects.front() : "");
  const std::string reason = accept::with_cause_first(mishap.trouble.text());
  accept::Findings& findings = session_.report().findings;
  if (!host) {
    findings.push_back(
        {.kind = "unfinished",
         .message = fmt::format("a job ended once, in {}: {}", mishap.case_id, reason)});
    return false;
  }
  if (std::ranges::count(roster_.present(), *host) == 0) return false;
  const std::string& name = roster_.profile(*host).name;
  findings.push_back(
      {Severity::error,
       report::kFailedHost,
       {name},
       fmt::format("{} dropped out of a job, in {}: {}", name, mishap.case_id, reason)});
  return set_aside({*host});
}

// They would make every later case fail.
bool Campaign::set_aside_corrupt(const accept::Findings& findings) {
  Group hosts;
  for (const report::Finding& finding : findings) {
    if (!finding.kind.starts_with("corrupt-")) continue;
    if (const auto host = roster_.find(finding.hosts.back())) hosts.push_back(*host);
  }
  return set_aside(hosts);
}

bool Campaign::set_aside(const Group& hosts) {
  if (hosts.empty() || hosts.size() >= roster_.present().size()) return false;
  for (const int host : hosts) roster_.set_aside(host);
  session_.driver().place_on(roster_.slots_of(roster_.present()));
  if (table_) session_.settings().table = roster_.pods_among(*table_);
  return true;
}

}  // namespace commtest::cmd
