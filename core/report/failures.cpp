#include "core/report/failures.hpp"

#include <fmt/format.h>

namespace commtest::report {

using harness::Problem;

std::vector<Problem> failures_of(const CaseResult& result) {
  const Status status = result.raw_status.value_or(result.status);
  if (result.problems.empty() && status > Status::not_run) return {{.status = status}};
  std::vector<Problem> failures = result.problems;
  std::erase_if(failures, [](const Problem& problem) { return !fails_run(problem.status, false); });
  return failures;
}

std::string signature_of(const Problem& problem) {
  const auto part = [](const char* lead, const std::string& text) {
    return text.empty() ? "" : lead + text;
  };
  // The text of a crash or a hang names hosts, and quotes the library's output.
  return fmt::format("{}{}{}", name(problem.status), part(" under ", problem.algorithm),
                     problem.ended_job()
                         ? part(" of ", problem.function) + part(", signal ", problem.signal)
                         : part(": ", problem.check()));
}

}  // namespace commtest::report
