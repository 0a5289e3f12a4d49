#include "core/tracking/failures.hpp"

#include <algorithm>

#include "core/report/failures.hpp"

namespace commtest::tracking {

using report::Status;

CaseHistory CaseHistory::of(const report::CaseResult& result) {
  CaseHistory history{result.status};
  for (const harness::Problem& problem : report::failures_of(result)) {
    // What only a baseline excused is still a failure to whoever compares.
    if (problem.known_issue.empty() || problem.known_issue == report::kBaselineIssue)
      history.failures.add(problem);
  }
  return history;
}

void CaseHistory::add(const CaseHistory& other) {
  if (other.status == Status::not_run) return;
  status = status == Status::not_run ? other.status : std::max(status, other.status);
  failures.add(other.failures);
}

std::vector<std::string> CaseHistory::failures_since(const CaseHistory& earlier) const {
  std::vector<std::string> lines;
  const harness::Expectation expected = earlier.failures.expectation("", true);
  for (const harness::Problem& problem : failures.all()) {
    if (!problem.known_issue.empty() || expected.covers("", problem)) continue;
    lines.push_back(report::signature_of(problem) +
                    (problem.call.empty() ? "" : ", in " + problem.call));
  }
  return lines;
}

}  // namespace commtest::tracking
