#include "core/report/message.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/support/text.hpp"

namespace commtest::report {
namespace {

constexpr std::size_t kHostsNamed = 8;

std::string sighting_of(const harness::Problem& problem) {
  if (problem.subject.empty()) return problem.text();  // it names its ranks itself
  const bool repeats = problem.count > problem.ranks.size();
  return fmt::format("{} ({}{})", problem.text(), locate(problem.ranks, problem.hosts),
                     repeats ? fmt::format("; {} times", problem.count) : "");
}

std::string line_of(const harness::Problem& problem) {
  const std::string record =
      !problem.regression_of.empty()
          ? fmt::format("\nregression of {}, which this release should not have",
                        problem.regression_of)
      : !problem.as_in.empty()
          ? fmt::format("\nas in {}, a defect of another library", problem.as_in)
          : "";
  return sighting_of(problem) + record +
         algorithm_lines(problem.algorithm, problem.forced_by, problem.avoided_by);
}

}  // namespace

std::string algorithm_lines(const std::string& algorithm, const std::string& forced_by,
                            const std::string& avoided_by) {
  std::string lines;
  if (!algorithm.empty())
    lines = fmt::format("\n{}: {}, forced by {}", harness::kind_of_forced(algorithm), algorithm,
                        forced_by);
  if (!avoided_by.empty()) lines += "\navoid it with: " + avoided_by;
  return lines;
}

std::string locate(const RankSet& ranks, const std::vector<std::string>& hosts) {
  if (hosts.empty()) return ranks.phrase();
  const auto named = std::span(hosts).first(std::min(hosts.size(), kHostsNamed));
  const std::size_t more = hosts.size() - named.size();
  return fmt::format("{} on {}{}", ranks.phrase(), fmt::join(named, ", "),
                     more == 0 ? "" : fmt::format(" and {} more hosts", more));
}

std::string message_of(const CaseResult& result) {
  std::vector<std::string> lines;
  if (!result.problems.empty()) lines.push_back(message_of(result.problems));
  const harness::TrialCounts& trials = result.trials;
  if (trials.blocked > 0) {
    std::vector<std::string> ids;
    for (const KnownDefect& defect : result.known) ids.push_back(defect.id);
    lines.push_back(fmt::format("{} of {} blocked, since others showed {}", trials.blocked,
                                counted(trials.total(), "trial"), fmt::join(ids, ", ")));
  }
  if (trials.not_reached > 0) {
    lines.push_back(
        fmt::format("{} of {} not reached", trials.not_reached, counted(trials.total(), "trial")));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string message_of(const std::vector<harness::Problem>& problems) {
  std::vector<std::string> lines;
  std::vector<std::string> explained;
  std::vector<std::string> warnings;
  for (const harness::Problem& problem : problems) {
    if (problem.status == harness::Status::warn && problem.known_issue.empty()) {
      warnings.push_back(line_of(problem));
    } else if (problem.known_issue.empty()) {
      lines.push_back(line_of(problem));
    } else {
      explained.push_back(fmt::format("known issue {}: {}", problem.known_issue, line_of(problem)));
    }
  }
  lines.insert(lines.end(), explained.begin(), explained.end());
  const char* const mark = lines.empty() ? "" : "warning: ";
  for (const std::string& line : warnings) lines.push_back(mark + line);
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace commtest::report
