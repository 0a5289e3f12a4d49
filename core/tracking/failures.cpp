#include "core/tracking/failures.hpp"

#include <algorithm>

namespace commtest::tracking {

using report::Status;

CaseHistory CaseHistory::of(const report::CaseResult& result) {
  CaseHistory history{result.status};
  report::CaseResult unexplained = result;
  // What only a baseline excused is still a failure to whoever compares.
  std::erase_if(unexplained.problems, [](const harness::Problem& problem) {
    return !problem.known_issue.empty() && problem.known_issue != report::kBaselineIssue;
  });
  if (result.status != Status::known || !unexplained.problems.empty())
    history.failures.add(unexplained);
  return history;
}

void CaseHistory::add(const CaseHistory& other) {
  if (other.status == Status::not_run) return;
  status = status == Status::not_run ? other.status : std::max(status, other.status);
  failures.add(other.failures);
}

std::vector<std::string> CaseHistory::failures_since(const CaseHistory& earlier) const {
  std::vector<std::string> lines;
  for (const harness::Problem& problem : failures.all()) {
    if (!problem.known_issue.empty() || earlier.failures.holds(problem, true)) continue;
    lines.push_back(report::signature_of(problem) +
                    (problem.call.empty() ? "" : ", in " + problem.call));
  }
  return lines;
}

}  // namespace commtest::tracking
