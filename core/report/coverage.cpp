#include "core/report/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/report/blocks.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

// "suite ulfm" where the block has all of one.
std::string subject_of(const Block& block, const Report& report) {
  const std::string& suite = block.cases.front()->suite;
  const auto own = std::ranges::count(block.cases, suite, &CaseResult::suite);
  const bool is_whole = own > 1 && own == std::ssize(block.cases) &&
                        own == std::ranges::count(report.cases, suite, &CaseResult::suite);
  return is_whole ? "suite " + suite : block.title();
}

// An older library lacks dozens of calls. Takes the cases that need them out of `results`.
std::string lacking_calls(Results& results) {
  std::set<std::string> calls;
  const std::size_t count = std::erase_if(results, [&](const CaseResult* result) {
    const std::string& message = result->message;
    if (!glob_matches("* has no MPI*_*", message)) return false;
    calls.insert(message.substr(message.rfind(' ') + 1));
    return true;
  });
  if (count == 0) return "";
  return fmt::format("unsupported: {}, since the library has no {}", counted(count, "case"),
                     some_names({calls.begin(), calls.end()}));
}

std::string trials_left(const Report& report) {
  harness::TrialCounts all;
  for (const CaseResult& result : report.cases) all.add(result.trials);
  std::vector<std::string> parts;
  if (all.blocked > 0) parts.push_back(fmt::format("{} blocked by known defects", all.blocked));
  if (all.not_reached > 0) parts.push_back(fmt::format("{} not reached", all.not_reached));
  if (parts.empty()) return "";
  return fmt::format("trials: of {}, {}", all.total(), fmt::join(parts, " and "));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> suite_counts(const Report& report) {
  std::map<std::string, std::vector<Status>> suites;
  for (const auto& result : report.cases) suites[result.suite].push_back(result.status);
  std::vector<std::pair<std::string, std::string>> counts;
  for (const auto& [suite, statuses] : suites) {
    const bool is_own = std::ranges::count(report.run.self_tested, suite) > 0;
    counts.emplace_back(suite, fmt::format("{}{}", fmt::join(status_counts(statuses), ", "),
                                           is_own ? " (commtest's own code)" : ""));
  }
  return counts;
}

std::vector<std::string> not_tested(const Report& report) {
  Results unsupported = cases_with(report, Status::unsupported);
  std::vector<std::string> lines = {lacking_calls(unsupported)};
  for (const Results& results : {unsupported, cases_with(report, Status::skip)}) {
    for (const Block& block : by_first_line(results)) {
      lines.push_back(
          fmt::format("{}: {}: {}", name(block.status), subject_of(block, report), block.text));
    }
  }
  if (report.run.unselected_cases > 0)
    lines.push_back("not selected: " + counted(report.run.unselected_cases, "case"));
  lines.push_back(trials_left(report));
  const auto tests_library = [&](const CaseResult& result) {
    return !is_self_test(result, report.run);
  };
  const auto is_network = [](const std::string& forced) { return forced.starts_with("net/"); };
  if (report.run.hosts.size() == 1 && report.benchmarks.empty() &&
      std::ranges::any_of(report.cases, tests_library))
    lines.emplace_back(
        std::ranges::any_of(forced_algorithms(report.run), is_network)
            ? "the network itself: all ranks were on one host, though its code ran there"
            : "the network: all ranks were on one host. --components runs its code there");
  std::erase(lines, "");
  return lines;
}

}  // namespace commtest::report
