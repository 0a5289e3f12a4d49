#include "cmd/bench_algorithms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "cmd/algorithms.hpp"
#include "cmd/in_turns.hpp"
#include "core/algorithms/objection.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/report/causes.hpp"
#include "core/stats/paired.hpp"
#include "core/support/text.hpp"
#include "core/tracking/launches.hpp"
#include "core/tracking/recording.hpp"

namespace commtest::cmd {
namespace {

using algorithms::Algorithm;

constexpr const char* kEndOfJob = "the end of a job";

// What fails without forcing says nothing of an algorithm.
BenchChoice those_that_passed(BenchChoice chosen, const report::Report& report) {
  std::erase_if(chosen.cases, [&](const harness::Case& test) {
    return std::ranges::none_of(report.cases, [&](const report::CaseResult& result) {
      return result.id == test.id && result.status == report::Status::pass;
    });
  });
  return chosen;
}

BenchChoice benchmarks_of(const Algorithm& algorithm, const BenchChoice& chosen) {
  BenchChoice own;
  if (algorithm.is_inter()) return own;
  own = chosen;
  std::erase_if(own.cases, [&](const harness::Case& test) {
    return !(test.id + ".").starts_with("bench." + algorithm.function + ".");
  });
  return own;
}

// How the side failed, by what.
std::map<std::string, std::string> failures_on(const ab::PairedResult& paired, ab::Side side) {
  std::map<std::string, std::string> failures;
  for (const auto& [id, result] : paired.cases[side]) {
    if (std::ranges::any_of(result.problems, report::is_new)) failures[id] = result.message;
  }
  if (!paired.late_failure[side].empty()) failures[kEndOfJob] = paired.late_failure[side];
  return failures;
}

// What the library's own choice has failed is said once, and blames no algorithm. Returns whether
// anything failed under the algorithm.
bool add_failures(const Algorithm& algorithm, const ab::PairedResult& paired,
                  std::set<std::string>& failing_unforced, report::Report& report) {
  const auto add = [&](const std::string& message) {
    report.findings.push_back({report::Severity::error, "algorithm-failure", {}, message});
  };
  for (const auto& [what, how] : failures_on(paired, ab::kBase)) {
    if (failing_unforced.insert(what).second)
      add(fmt::format("{} fails under the library's own choice: {}", what, how));
  }
  for (const auto& [what, how] : failures_on(paired, ab::kNew)) {
    if (!failing_unforced.contains(what))
      add(fmt::format("{} fails under {}, forced by {}: {}", what, algorithm.name(),
                      algorithm.settings(), how));
  }
  return !failures_on(paired, ab::kNew).empty();
}

void add_timings(const Algorithm& algorithm, const ab::PairedResult& paired,
                 report::Report& report) {
  for (const tracking::Pairs& pairs : paired.benchmarks) {
    report::Benchmark& forced =
        report.benchmarks.emplace_back(tracking::merge_launches(pairs.latest));
    forced.extra["algorithm"] = {
        {"name", algorithm.name()},
        {"settings", algorithm.settings()},
        {"benchmark", forced.name},
        {"ratio", tracking::ratio_of(stats::PairedShift(pairs.shifts).estimate())}};
    forced.name += fmt::format("/{}/{}", algorithm.component, algorithm.choice);
  }
}

}  // namespace

void time_algorithms(Session& session, const BenchChoice& chosen, int pairs) {
  const algorithms::Algorithms all = find_forced(Forced::algorithms, session);
  report::Report& report = session.report();
  const std::size_t unforced = report.benchmarks.size();
  const harness::Variant ordinary = session.driver().variant();
  const BenchChoice sound = those_that_passed(chosen, report);
  std::set<std::string> failing_unforced;
  if (std::ranges::count(report.findings, report::kJobFailure, &report::Finding::kind) > 0)
    failing_unforced.insert(kEndOfJob);
  std::set<std::string> failed;
  std::map<std::string, std::vector<std::string>> unsuited;  // by the reason
  for (const Algorithm& algorithm : all) {
    const BenchChoice own = benchmarks_of(algorithm, sound);
    if (own.cases.empty() || launch::stop_signal() != 0) continue;
    if (const std::string why = algorithm.why_not_in(report.run); !why.empty()) {
      unsuited[why].push_back(algorithm.name());
      continue;
    }
    const ab::PairedResult paired =
        time_in_turns(session, {ordinary, algorithms::forcing({&algorithm}, ordinary)}, own, pairs);
    if (add_failures(algorithm, paired, failing_unforced, report)) failed.insert(algorithm.name());
    if (paired.late_failure[ab::kNew].empty()) add_timings(algorithm, paired, report);
  }
  const known::Issues records = session.records();
  for (report::Benchmark& forced : std::span(report.benchmarks).subspan(unforced)) {
    Json& entry = forced.extra["algorithm"];
    const auto algorithm =
        std::ranges::find(all, entry["name"].get<std::string>(), &Algorithm::name);
    entry["objection"] = objection_to(*algorithm, all, records, failed);
  }
  for (const auto& [why, names] : unsuited) {
    report.findings.push_back({report::Severity::info,
                               "algorithms",
                               {},
                               fmt::format("not timed, as {}: {}", why, some_names(names))});
  }
  if (!all.empty() && report.benchmarks.size() == unforced)
    report.findings.push_back(report::inconclusive({},
                                                   "--algorithms timed none: choose a collective "
                                                   "that has some, and that passes without them"));
}

}  // namespace commtest::cmd
