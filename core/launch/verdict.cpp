#include "core/launch/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/report/failures.hpp"
#include "core/report/message.hpp"

namespace commtest::launch {
namespace {

using harness::Problem;
using harness::Status;
using report::CaseResult;

constexpr std::size_t kMostProblemsOfAllRuns = 2 * harness::Outcome::kMaxProblems;

Problem disagreement(const std::string& subject, const harness::Outcome::Uniform& uniform) {
  std::vector<std::string> views;
  RankSet everyone;
  for (const auto& [value, ranks] : uniform.ranks_by_value) {
    views.push_back(fmt::format("{} on {}", value, ranks.phrase()));
    everyone.add(ranks);
  }
  const std::string observed = fmt::format("{}", fmt::join(views, " but "));
  return Problem::of(Status::fail, {uniform.call}, subject,
                     mismatch(ProblemKind::disagreement, "the same on every rank", observed),
                     everyone);
}

// Causes before their consequences: what stopped the job, broken set-up, failures, warnings.
std::vector<Problem> problems_of(const CaseRun& run) {
  std::vector<Problem> problems = run.outcome.problems;
  for (const auto& [subject, uniform] : run.outcome.uniform) {
    if (uniform.ranks_by_value.size() > 1) problems.push_back(disagreement(subject, uniform));
  }
  std::ranges::stable_sort(problems, {}, [](const Problem& problem) {
    if (problem.ended_job()) return 0;
    return problem.status == Status::error ? 1 : problem.status == Status::fail ? 2 : 3;
  });
  if (run.trouble) problems.insert(problems.begin(), *run.trouble);
  return problems;
}

void name_defect(const std::string& id, const known::Issues& issues, CaseResult& result) {
  const report::KnownDefect& defect = known::issue_named(issues, id)->defect;
  if (std::ranges::count(result.known, defect) == 0) result.known.push_back(defect);
}

// Workers and the tracker have named the records of most problems. The others get theirs here, or
// else the name of a record that fits but does not hold for this library.
void hold_against(const known::Issues& issues, harness::JobSize job, CaseResult& result) {
  for (Problem& problem : result.problems) {
    const auto id_with = [&](known::Standing standing) {
      const known::Issue* const issue = issue_for(issues, result.id, problem, job, standing);
      return issue != nullptr ? issue->defect.id : "";
    };
    if (problem.known_issue.empty()) problem.known_issue = id_with(known::Standing::holds);
    if (!problem.known_issue.empty()) {
      name_defect(problem.known_issue, issues, result);
      continue;
    }
    problem.regression_of = id_with(known::Standing::fixed);
    if (problem.regression_of.empty()) problem.as_in = id_with(known::Standing::foreign);
  }
}

// The defect's problems fail the case after all.
void withdraw(const report::KnownDefect& defect, const std::string& why, CaseResult& result) {
  std::erase(result.known, defect);
  for (Problem& problem : result.problems) {
    if (problem.known_issue != defect.id) continue;
    problem.known_issue.clear();
    problem.example += fmt::format("{}in {}", problem.example.empty() ? "" : "; ", why);
    result.status = std::max(result.status, problem.status);
    result.raw_status.reset();
  }
}

}  // namespace

void conclude_case(CaseResult& result) {
  Status raw = Status::pass;
  result.status = result.trials.not_reached > 0 ? Status::not_run
                  : result.known.empty()        ? Status::pass
                                                : Status::known;
  for (const Problem& problem : result.problems) {
    raw = std::max(raw, problem.status);
    if (problem.known_issue.empty()) result.status = std::max(result.status, problem.status);
  }
  result.raw_status.reset();
  if (result.status == Status::known && raw > Status::known) result.raw_status = raw;
  result.message = report::message_of(result);
}

CaseResult judge(const std::string& case_id, const CaseRun& run,
                 const std::vector<harness::Host>& hosts, const known::Issues& issues) {
  const harness::Outcome& outcome = run.outcome;
  CaseResult result{.id = case_id,
                    .suite = case_id.substr(0, case_id.find('.')),
                    .checks = outcome.checks,
                    .seconds = run.seconds,
                    .problems = problems_of(run),
                    .notes = outcome.notes,
                    .trials = outcome.trials};
  if (result.problems.empty() && outcome.blocked_by.empty() &&
      !(outcome.unsupported.empty() && outcome.skipped.empty())) {
    result.status = outcome.unsupported.empty() ? Status::skip : Status::unsupported;
    result.message = outcome.unsupported.empty() ? outcome.skipped : outcome.unsupported;
    return result;
  }
  if (result.trials.total() == 0) result.trials.run = 1;
  if (result.problems.empty() && outcome.checks == 0 &&
      result.trials.run == result.trials.total()) {
    result.problems = {Problem::of(
        Status::error, {}, "", {ProblemKind::setup, "the case checked nothing"}, outcome.ranks)};
  }
  for (Problem& problem : result.problems) {
    problem.hosts = hosts_of(problem.ranks, hosts);
    problem.variant = run.variant;
  }
  hold_against(issues, size_of(hosts), result);
  for (const std::string& id : outcome.blocked_by) name_defect(id, issues, result);
  conclude_case(result);
  // Trials were left out for want of a job, so what the others found is not the whole answer.
  if (result.status < Status::known && result.trials.blocked > 0) result.status = Status::skip;
  return result;
}

void Repeats::add(CaseResult run) {
  totals_.trials.add(run.trials);
  if (run.status != Status::not_run) {
    totals_.checks += run.checks;
    totals_.seconds += run.seconds;
    ++totals_.runs;
    if (run.status >= Status::known) ++totals_.failed_runs;
    for (const auto& defect : run.known) {
      if (showings_[defect.id]++ == 0) totals_.known.push_back(defect);
    }
  }
  // Every run's problems stay, so that the report can serve as a baseline.
  for (const Problem& problem : run.problems) {
    const auto same = std::ranges::find_if(totals_.problems, [&](const Problem& other) {
      return other.known_issue == problem.known_issue && other.kind == problem.kind &&
             report::signature_of(other) == report::signature_of(problem);
    });
    if (same != totals_.problems.end()) {
      same->absorb(problem);
    } else if (totals_.problems.size() < kMostProblemsOfAllRuns || run.status > gravest_.status) {
      totals_.problems.push_back(problem);
    }
  }
  if (count_++ == 0 || run.status > gravest_.status) gravest_ = std::move(run);
}

CaseResult Repeats::combined(const known::Issues& issues) const {
  CaseResult result = gravest_;
  if (count_ == 1) return result;
  result.checks = totals_.checks;
  result.seconds = totals_.seconds;
  result.runs = totals_.runs;
  result.failed_runs = totals_.failed_runs;
  result.known = totals_.known;
  result.trials = totals_.trials;
  result.problems = totals_.problems;

  for (const known::Issue& issue : issues) {
    const auto showings = showings_.find(issue.defect.id);
    if (showings == showings_.end() || issue.standing != known::Standing::holds ||
        !issue.exceeds_rate(showings->second, result.runs)) {
      continue;
    }
    const std::string note =
        fmt::format("{} of {} runs, where the known issue {} explains at most {:g}%",
                    showings->second, result.runs, issue.defect.id, 100 * issue.max_rate);
    withdraw(issue.defect, note, result);
  }
  if (!result.problems.empty() && result.status != Status::not_run)
    result.message = report::message_of(result);
  if (result.failed_runs > 0) {
    result.message =
        fmt::format("failed in {} of {} runs\n{}", result.failed_runs, result.runs, result.message);
  }
  return result;
}

std::vector<report::Finding> stale_entries(const known::Issues& issues,
                                           const std::vector<std::string>& all_case_ids,
                                           const report::Report& report) {
  std::vector<report::Finding> findings;
  const std::vector<std::string> forced = report::forced_algorithms(report.run);
  for (const auto& issue : issues) {
    if (issue.standing != known::Standing::holds || !issue.is_due || !issue.shows_under(forced) ||
        issue.defect.intermittent ||
        !issue.expected.shows_in({report.run.ranks, static_cast<int>(report.run.hosts.size())}))
      continue;
    const auto concerned = [&](const std::string& id) { return issue.expected.concerns(id); };
    const auto is_tolerated_end = [](const Problem& problem) {
      return problem.status == Status::warn &&
             (problem.kind == name(ProblemKind::crash) || problem.kind == name(ProblemKind::hang));
    };
    const auto ran_clean = [&](const CaseResult& result) {
      return concerned(result.id) && result.status != Status::skip && result.trials.blocked == 0 &&
             std::ranges::none_of(result.problems, is_tolerated_end) &&
             result.status <= Status::known && std::ranges::count(result.known, issue.defect) == 0;
    };
    const auto was_tested = [&](const CaseResult& result) {
      return concerned(result.id) && result.status >= Status::pass;
    };
    const auto expected = std::ranges::count_if(all_case_ids, concerned);
    if (std::ranges::none_of(report.cases, was_tested) ||
        std::ranges::count_if(report.cases, ran_clean) < expected)
      continue;
    findings.push_back({report::Severity::info,
                        "stale-known-issue",
                        {},
                        fmt::format("the known issue {} did not show in this run: {}",
                                    issue.defect.id, issue.defect.reason)});
  }
  return findings;
}

}  // namespace commtest::launch
