#include "core/report/blocks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/report/causes.hpp"
#include "core/report/message.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

constexpr std::size_t kLinesOfExample = 10;

Blocks by_key(const Results& results, std::string (*key)(const std::string& message)) {
  Blocks blocks;
  std::map<std::string, std::size_t> places;
  for (const CaseResult* result : results) {
    const auto [place, is_first] = places.try_emplace(key(result->message), blocks.size());
    if (is_first) blocks.push_back({.status = result->status, .text = result->message});
    blocks[place->second].cases.push_back(result);
  }
  return blocks;
}

Results failed_cases(const Report& report) {
  Results results;
  for (const Status status : {Status::crash, Status::timeout, Status::fail, Status::error})
    std::ranges::copy(cases_with(report, status), std::back_inserter(results));
  return results;
}

// Ranks and launchers say the same many times, but for a number.
std::vector<std::string> telling_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::set<std::string> seen;
  for (const std::string& line : split_at('\n', text)) {
    std::string shape = harness::without_addresses(line);
    std::erase_if(shape, [](unsigned char letter) { return std::isdigit(letter) != 0; });
    if (!is_stack_frame(line) && seen.insert(shape).second) lines.push_back(line);
  }
  // The last lines name the record and the algorithm.
  if (lines.size() > kLinesOfExample) {
    const auto middle = lines.begin() + kLinesOfExample / 2;
    *lines.erase(middle, lines.end() - kLinesOfExample / 2) = "...";
  }
  return lines;
}

Block block_of(const Cause& cause) {
  const CaseResult& first = *cause.cases.front();
  std::vector<std::string> lines = telling_lines(message_of(std::vector{*cause.example}));
  std::vector<std::string> more;
  if (cause.problems > 1) {
    more.push_back(fmt::format("{} {}", counted(cause.problems - 1, "more problem"),
                               cause.common.empty() ? "like it" : cause.common));
  }
  if (cause.other_problems > 0) {
    more.push_back(fmt::format("{} in the same {}", counted(cause.other_problems, "other problem"),
                               cause.cases.size() == 1 ? "case" : "cases"));
  }
  if (!more.empty()) lines.push_back(fmt::format("and {}", fmt::join(more, ", and ")));
  if (first.runs > 1)
    lines.push_back(fmt::format("failed in {} of {} runs", first.failed_runs, first.runs));
  return {cause.example->status, cause.cases, fmt::format("{}", fmt::join(lines, "\n")),
          first.rerun};
}

}  // namespace

std::string Block::title() const {
  const std::string& id = cases.front()->id;
  return cases.size() == 1 ? id : fmt::format("{} and {} more", id, cases.size() - 1);
}

bool restates_a_finding(const CaseResult& result, const Report& report) {
  return result.status == Status::fail &&
         std::ranges::count(report.findings, result.message, &Finding::message) > 0;
}

Results cases_with(const Report& report, Status status) {
  Results results;
  for (const auto& result : report.cases) {
    if (result.status == status && !restates_a_finding(result, report)) results.push_back(&result);
  }
  return results;
}

Blocks by_message(const Results& results) {
  return by_key(results, [](const std::string& message) { return message; });
}

Blocks by_first_line(const Results& results) { return by_key(results, first_line); }

Blocks every_failure(const Report& report) { return by_message(failed_cases(report)); }

Blocks failures_by_cause(const Report& report) {
  Results with_cause;
  Results others;
  for (const CaseResult* result : failed_cases(report))
    (std::ranges::any_of(result->problems, is_new) ? with_cause : others).push_back(result);
  Blocks blocks;
  for (const Cause& cause : causes_in(with_cause)) blocks.push_back(block_of(cause));
  std::ranges::move(by_message(others), std::back_inserter(blocks));
  return blocks;
}

}  // namespace commtest::report
