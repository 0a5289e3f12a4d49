#include "core/tracking/paired.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/report/benchmark_tables.hpp"
#include "core/stats/paired.hpp"
#include "core/support/text.hpp"
#include "core/tracking/judgement.hpp"
#include "core/tracking/launches.hpp"

namespace commtest::tracking {
namespace {

// A spread from ten pairs may be too low, so a second stage has at least as many again.
constexpr int kFewestPairsAfterSecondStage = 2 * kUsualPairs;
constexpr int kMostPairsAfterSecondStage = 4 * kUsualPairs;
constexpr int kMostPairs = 1000;
constexpr int kMostPairsAdvised = 100;  // more would take hours
// The ratio of two builds depends on the machine's state: for short messages, by up to 3% between
// nights. More pairs do not reduce that. With the usual threshold, this still leaves 5% in sight.
constexpr double kWander = 0.015;

struct PairedJudgement {
  Change change = Change::inconclusive;
  double estimate = 0;
  std::optional<stats::Interval> interval;
  double at_most = 0;  // with the interval
  int pairs_needed = 0;
};

std::vector<double> take_turns(report::Benchmark& launch) {
  std::vector<double> turns = launch.extra.at("turns");
  launch.extra.erase("turns");
  return turns;
}

// With so many, the two bounds are closer than the threshold, and one of them decides.
int pairs_that_decide(const stats::PairedShift& shift, int pairs, double alpha, double threshold) {
  const auto width = [&](int count) {
    return shift.margin(alpha, count).value_or(0) +
           shift.margin(kRulingOutAlpha, count).value_or(0);
  };
  ++pairs;
  while (pairs < kMostPairs && width(pairs) > threshold) ++pairs;
  return pairs;
}

PairedJudgement judge_shifts(const std::vector<double>& shifts, stats::Interval accepted,
                             double alpha, double threshold) {
  const stats::PairedShift shift(shifts);
  const int pairs = static_cast<int>(shifts.size());
  PairedJudgement judgement{.estimate = shift.estimate(), .pairs_needed = kUsualPairs};
  const std::optional<double> margin = shift.margin(alpha, pairs);
  if (!margin) return judgement;
  const stats::Interval interval = {shift.estimate() - *margin, shift.estimate() + *margin};
  judgement.interval = interval;
  judgement.at_most = shift.estimate() + shift.margin(kRulingOutAlpha, pairs).value_or(0);
  if (judgement.at_most < accepted.high + threshold) {
    const bool seems_faster = shift.estimate() < accepted.low - threshold;
    judgement.change = seems_faster && interval.high < accepted.low ? Change::improvement
                       : seems_faster                               ? Change::not_slower
                                                                    : Change::unchanged;
  } else if (interval.low > accepted.high) {
    judgement.change = Change::regression;
  } else {
    judgement.pairs_needed = pairs_that_decide(shift, pairs, alpha, threshold);
  }
  return judgement;
}

PairedJudgement judge_one_of(std::size_t benchmarks, const Pairs& pairs, double threshold) {
  const double accepted = std::log(pairs.accepted_ratio.value_or(1));
  const double wander = pairs.accepted_ratio ? kWander : 0;
  return judge_shifts(pairs.shifts, {accepted - wander, accepted + wander},
                      kComparisonAlpha / static_cast<double>(benchmarks), std::log1p(threshold));
}

Json encode_pairs(const Pairs& pairs, const PairedJudgement& judgement) {
  const report::Benchmark base = merge_launches(pairs.base);
  Json json = {{"name", base.name},
               {"bytes", base.bytes},
               {"verdict", name(judgement.change)},
               {"base_ns", base.median_ns},
               {"new_ns", merge_launches(pairs.latest).median_ns},
               {"ratio", ratio_of(judgement.estimate)}};
  if (judgement.interval) {
    json["low"] = ratio_of(judgement.interval->low);
    json["high"] = ratio_of(judgement.interval->high);
    json["at_most"] = ratio_of(judgement.at_most);
  }
  if (pairs.accepted_ratio.value_or(1) != 1) json["accepted_ratio"] = *pairs.accepted_ratio;
  if (judgement.change == Change::inconclusive) json["pairs_needed"] = judgement.pairs_needed;
  for (const double shift : pairs.shifts) json["ratios"].push_back(ratio_of(shift));
  return json;
}

}  // namespace

void Pairs::add(report::Benchmark base_launch, report::Benchmark latest_launch,
                bool base_went_first) {
  const std::vector<double> before = take_turns(base_launch);
  const std::vector<double> after = take_turns(latest_launch);
  shifts.push_back(base_went_first ? stats::shift_in_turns(before, after)
                                   : -stats::shift_in_turns(after, before));
  base.push_back(std::move(base_launch));
  latest.push_back(std::move(latest_launch));
}

SecondStage plan_second_stage(const std::vector<Pairs>& benchmarks, double threshold) {
  SecondStage stage;
  for (const Pairs& pairs : benchmarks) {
    const PairedJudgement judgement = judge_one_of(benchmarks.size(), pairs, threshold);
    if (judgement.change == Change::regression) return {};
    if (judgement.change != Change::inconclusive) continue;
    stage.benchmarks.push_back(pairs.name());
    stage.pairs_in_all = std::clamp(std::max(stage.pairs_in_all, judgement.pairs_needed),
                                    kFewestPairsAfterSecondStage, kMostPairsAfterSecondStage);
  }
  return stage;
}

Json judge_pairs(const std::vector<Pairs>& benchmarks, double threshold, report::Report& result) {
  Json rows = Json::array();
  std::vector<std::string> undecided;
  int pairs_needed = 0;
  double open_slowdown = 0;
  for (const Pairs& pairs : benchmarks) {
    const std::string& benchmark = pairs.name();
    const PairedJudgement judgement = judge_one_of(benchmarks.size(), pairs, threshold);
    rows.push_back(encode_pairs(pairs, judgement));
    if (judgement.change == Change::inconclusive) {
      undecided.push_back(benchmark);
      pairs_needed = std::max(pairs_needed, judgement.pairs_needed);
      open_slowdown = std::max(open_slowdown, change_of(judgement.at_most));
    } else if (judgement.change == Change::regression) {
      result.findings.push_back(
          {report::Severity::error,
           std::string(name(judgement.change)),
           {},
           pairs.accepted_ratio.value_or(1) == 1
               ? fmt::format("{} is slower on the new side: {}", benchmark,
                             report::ratio_text(rows.back()))
               : fmt::format("{} has slowed from {:.3f} times the base library's time to {}",
                             benchmark, *pairs.accepted_ratio, report::ratio_text(rows.back())),
           {{"benchmark", benchmark}, {"change", change_of(judgement.estimate)}}});
    }
  }
  if (undecided.empty()) return rows;
  const std::string advice =
      pairs_needed <= kMostPairsAdvised
          ? fmt::format("At this spread, {0} pairs would: give --launches {0}.", pairs_needed)
          : fmt::format(
                "The times vary too much for more pairs to help, and leave a slowdown of up to "
                "{:.0f}% open. Is the machine busy? Use a quieter one, or a larger --threshold.",
                std::ceil(100 * open_slowdown));
  result.findings.push_back(report::inconclusive(
      {}, fmt::format("The data cannot decide on {}.\n{}", some_names(undecided), advice)));
  result.findings.back().extra["pairs_needed"] = pairs_needed;
  return rows;
}

}  // namespace commtest::tracking
