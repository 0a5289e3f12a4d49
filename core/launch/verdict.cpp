#include "core/launch/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace commtest::launch {
namespace {

using harness::Gravity;
using harness::Problem;
using report::CaseResult;
using report::Status;

Status status_of(Gravity gravity) {
  if (gravity == Gravity::warning) return Status::warn;
  return gravity == Gravity::failure ? Status::fail : Status::error;
}

std::vector<Problem> problems_of(const harness::Outcome& outcome) {
  std::vector<Problem> problems = outcome.problems;
  for (const auto& [subject, values] : outcome.uniform) {
    if (values.size() == 1) continue;
    Problem split{Gravity::failure, subject, "expected the same on every rank, observed"};
    for (const auto& [value, ranks] : values) {
      split.symptom +=
          fmt::format("{} {} on {}", split.ranks.empty() ? "" : " but", value, ranks.phrase());
      split.ranks.add(ranks);
    }
    problems.push_back(split);
  }
  std::ranges::stable_sort(problems, std::greater(), &Problem::gravity);
  return problems;
}

// Gathers the lines of one run's message, those that no entry explains first.
class Tally {
 public:
  Tally(CaseResult& result, const known::Issues& issues, int ranks, std::size_t hosts)
      : result_(result), issues_(issues), ranks_(ranks), hosts_(hosts) {}

  void add(Status status, const std::string& problem, const std::string& line) {
    if (status == Status::warn || after_known_crash_) {
      warnings_.push_back(line);
      return;
    }
    raw_ = std::max(raw_, status);
    const auto issue = std::ranges::find_if(issues_, [&](const known::Issue& entry) {
      return entry.concerns(result_.id) && entry.shows_at(ranks_) && entry.shows_on(hosts_) &&
             entry.describes(status, problem);
    });
    if (issue == issues_.end()) {
      unexplained_ = std::max(unexplained_, status);
      lines_.push_back(line);
      return;
    }
    after_known_crash_ = status == Status::crash && issue->defect.intermittent;
    explained_.push_back(fmt::format("known issue {}: {}", issue->defect.id, line));
    if (std::ranges::count(result_.known, issue->defect) == 0)
      result_.known.push_back(issue->defect);
  }

  void finish() {
    if (unexplained_ != Status::pass) {
      result_.status = unexplained_;
    } else if (raw_ != Status::pass) {
      result_.status = Status::known;
      result_.raw_status = raw_;
    } else {
      result_.status = warnings_.empty() ? Status::pass : Status::warn;
    }
    lines_.insert(lines_.end(), explained_.begin(), explained_.end());
    for (const auto& line : warnings_)
      lines_.push_back(raw_ == Status::pass ? line : "warning: " + line);
    result_.message = fmt::format("{}", fmt::join(lines_, "\n"));
  }

 private:
  CaseResult& result_;
  const known::Issues& issues_;
  int ranks_;
  std::size_t hosts_;
  // A survivor's complaint about such a crash can overtake the news of it. Whatever else is wrong
  // shows in the runs that do not crash.
  bool after_known_crash_ = false;
  Status raw_ = Status::pass;
  Status unexplained_ = Status::pass;
  std::vector<std::string> lines_;
  std::vector<std::string> explained_;
  std::vector<std::string> warnings_;
};

}  // namespace

CaseResult judge(const std::string& case_id, const CaseRun& run,
                 const std::vector<harness::Host>& hosts, const known::Issues& issues) {
  const harness::Outcome& outcome = run.outcome;
  CaseResult result{.id = case_id,
                    .suite = case_id.substr(0, case_id.find('.')),
                    .checks = outcome.checks,
                    .seconds = run.seconds,
                    .notes = outcome.notes};
  if (run.trouble && run.trouble->status == Status::not_run) {
    result.message = run.trouble->message;
    return result;
  }
  int ranks = 0;
  for (const auto& host : hosts) ranks += host.ranks.size();

  Tally tally(result, issues, ranks, hosts.size());
  if (const auto& trouble = run.trouble)
    tally.add(trouble->status, trouble->message, trouble->message);
  for (const Problem& problem : problems_of(outcome)) {
    const bool repeats = problem.count > problem.ranks.size();
    tally.add(status_of(problem.gravity), problem.text(),
              fmt::format("{} ({}{})", problem.text(), locate(problem.ranks, hosts),
                          repeats ? fmt::format("; {} times", problem.count) : ""));
  }
  tally.finish();
  if (result.status != Status::pass) return result;

  if (!outcome.unsupported.empty()) {
    result.status = Status::unsupported;
    result.message = outcome.unsupported;
  } else if (!outcome.skipped.empty()) {
    result.status = Status::skip;
    result.message = outcome.skipped;
  } else if (outcome.checks == 0) {
    result.status = Status::error;
    result.message = "the case checked nothing";
  }
  return result;
}

CaseResult combine(const std::vector<CaseResult>& runs) {
  CaseResult result = *std::ranges::max_element(runs, {}, &CaseResult::status);
  if (runs.size() == 1) return result;
  result.checks = 0;
  result.seconds = 0;
  result.runs = 0;
  for (const auto& run : runs) {
    if (run.status == Status::not_run) continue;
    result.checks += run.checks;
    result.seconds += run.seconds;
    ++result.runs;
    if (run.status >= Status::known) ++result.failed_runs;
    for (const auto& defect : run.known) {
      if (std::ranges::count(result.known, defect) == 0) result.known.push_back(defect);
    }
  }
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
  for (const auto& issue : issues) {
    if (issue.defect.intermittent || !issue.shows_at(report.run.ranks) ||
        !issue.shows_on(report.run.hosts.size()))
      continue;
    const auto concerned = [&](const std::string& id) { return issue.concerns(id); };
    const auto ran_clean = [&](const CaseResult& result) {
      return concerned(result.id) && result.status >= Status::pass &&
             result.status <= Status::known && std::ranges::count(result.known, issue.defect) == 0;
    };
    const auto expected = std::ranges::count_if(all_case_ids, concerned);
    if (expected == 0 || std::ranges::count_if(report.cases, ran_clean) < expected) continue;
    findings.push_back({report::Severity::info,
                        "stale-known-issue",
                        {},
                        fmt::format("the known issue {} did not show in this run: {}",
                                    issue.defect.id, issue.defect.reason)});
  }
  return findings;
}

}  // namespace commtest::launch
