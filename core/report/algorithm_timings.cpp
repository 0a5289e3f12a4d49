#include "core/report/algorithm_timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/support/json_fields.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

double lowest_ratio(const AlgorithmTiming& timing) {
  return std::ranges::min(timing.ratios | std::views::values);
}

std::string remark_on(const AlgorithmTiming& timing) {
  if (!timing.objection.empty()) return "do not use: " + timing.objection;
  if (timing.gains()) return timing.loses() ? "gains and loses" : "gains";
  return timing.loses() ? "loses" : "no clear change";
}

}  // namespace

bool AlgorithmTiming::gains() const { return lowest_ratio(*this) < 1 - kClearChange; }

bool AlgorithmTiming::loses() const {
  return std::ranges::max(ratios | std::views::values) > 1 + kClearChange;
}

Table AlgorithmTimings::table() const {
  std::set<std::uint64_t> sizes;
  for (const AlgorithmTiming& timing : timings) {
    for (const auto& entry : timing.ratios) sizes.insert(entry.first);
  }
  Table table = {benchmark + ": time over that of the default", {"algorithm"}};
  for (const std::uint64_t bytes : sizes)
    table.headings.push_back(size_text(static_cast<double>(bytes)));
  table.headings.emplace_back("");
  for (const AlgorithmTiming& timing : timings) {
    Row& row = table.rows.emplace_back(Row{timing.name});
    for (const std::uint64_t bytes : sizes)
      row.push_back(timing.ratios.contains(bytes) ? fmt::format("{:.2f}", timing.ratios.at(bytes))
                                                  : "-");
    row.push_back(remark_on(timing));
  }
  return table;
}

std::vector<AlgorithmTimings> algorithm_timings(const std::vector<Benchmark>& benchmarks) {
  std::map<std::string, std::map<std::string, AlgorithmTiming>> by_benchmark;
  for (const Benchmark& forced : benchmarks) {
    if (!forced.extra.contains("algorithm")) continue;
    JsonFields fields(forced.extra.at("algorithm"), forced.name);
    const auto name = fields.required<std::string>("name");
    AlgorithmTiming& timing =
        by_benchmark[without_size(fields.required<std::string>("benchmark"), forced.bytes)][name];
    timing.name = name;
    timing.settings = fields.required<std::string>("settings");
    timing.objection = fields.required<std::string>("objection");
    timing.ratios[forced.bytes] = fields.required<double>("ratio");
  }
  std::vector<AlgorithmTimings> all;
  for (const auto& [benchmark, by_name] : by_benchmark) {
    std::vector<AlgorithmTiming>& timings = all.emplace_back(AlgorithmTimings{benchmark}).timings;
    std::ranges::copy(by_name | std::views::values, std::back_inserter(timings));
    std::ranges::stable_sort(timings, {}, lowest_ratio);
  }
  return all;
}

std::vector<std::string> algorithm_advice(const std::vector<AlgorithmTimings>& all) {
  // One setting may force an algorithm for several collectives.
  std::set<std::string> unfit;
  for (const AlgorithmTimings& some : all) {
    for (const AlgorithmTiming& timing : some.timings) {
      if (timing.loses() || !timing.objection.empty()) unfit.insert(timing.settings);
    }
  }
  std::vector<std::string> lines;
  for (const AlgorithmTimings& some : all) {
    const auto best = std::ranges::find_if(some.timings, [&](const AlgorithmTiming& timing) {
      return timing.gains() && !unfit.contains(timing.settings);
    });
    if (best == some.timings.end()) continue;
    lines.push_back(fmt::format("For {}, try {}: {}", some.benchmark, best->name, best->settings));
  }
  if (lines.empty() && !all.empty()) {
    lines.push_back(
        fmt::format("Keep the default: no sound algorithm gains {0:.0f}% at one size without "
                    "losing {0:.0f}% at "
                    "another.",
                    100 * kClearChange));
  }
  return lines;
}

std::string without_size(std::string benchmark, std::uint64_t bytes) {
  const std::string size = fmt::format("/{}", bytes);
  const std::size_t at = benchmark.rfind(size);
  return at == std::string::npos ? benchmark : benchmark.erase(at, size.size());
}

}  // namespace commtest::report
