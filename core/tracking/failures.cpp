#include "core/tracking/failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/report/causes.hpp"
#include "core/support/text.hpp"

namespace commtest::tracking {
namespace {

using report::Status;

// Reports of release 0.1 have only the message, so both kinds are cut to what its lines begin with.
std::string without_example(const std::string& line) {
  return line.substr(0, std::min({line.find(" ["), line.find(" (rank"), line.find('\n')}));
}

std::set<Failure> failures_in_message(const report::CaseResult& result) {
  std::set<Failure> failures;
  for (const auto& line : split_at('\n', result.status == Status::fail ? result.message : "")) {
    if (!matches_any(line, {"rerun: *", "failed in * runs", "known issue *", "warning: *"}))
      failures.insert({Status::fail, without_example(line)});
  }
  if (failures.empty()) failures.insert({result.status, ""});
  return failures;
}

}  // namespace

CaseHistory CaseHistory::of(const report::CaseResult& result) {
  CaseHistory history{result.status};
  if (result.status <= Status::not_run) return history;
  for (const harness::Problem& problem : result.problems) {
    if (!report::is_new(problem)) continue;
    // The text of a crash or a hang names hosts, and quotes the library's output.
    history.failures.insert(
        {problem.status, problem.subject.empty() ? problem.call : without_example(problem.text())});
  }
  if (history.failures.empty()) history.failures = failures_in_message(result);
  return history;
}

void CaseHistory::add(const CaseHistory& other) {
  if (other.status == Status::not_run) return;
  status = status == Status::not_run ? other.status : std::max(status, other.status);
  failures.insert(other.failures.begin(), other.failures.end());
}

std::vector<std::string> CaseHistory::failures_since(const CaseHistory& earlier) const {
  std::vector<std::string> lines;
  for (const Failure& failure : failures) {
    const auto same = [&](const Failure& old) {
      return old.status == failure.status &&
             (old.text == failure.text || old.text.empty() || failure.text.empty());
    };
    if (std::ranges::any_of(earlier.failures, same)) continue;
    lines.push_back(fmt::format("{}{}{}", name(failure.status), failure.text.empty() ? "" : ": ",
                                failure.text));
  }
  return lines;
}

}  // namespace commtest::tracking
