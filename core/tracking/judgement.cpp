#include "core/tracking/judgement.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace commtest::tracking {
namespace {

Change classify(const stats::Shift& shift, Criteria criteria) {
  if (!shift.interval) return Change::inconclusive;
  const auto [low, high] = *shift.interval;
  const double threshold = std::log1p(criteria.threshold);
  if (low > 0 && shift.estimate >= threshold) return Change::regression;
  if (high < 0 && shift.estimate <= -threshold) return Change::improvement;
  const double ruled_out = std::max(threshold, std::log1p(criteria.resolution));
  return -ruled_out < low && high < ruled_out ? Change::unchanged : Change::inconclusive;
}

bool rules_out(const Launches& base, const Launches& latest, Criteria criteria) {
  const stats::Shift shift =
      base.controlled() && latest.controlled()
          ? stats::adjusted_shift(base.pairs(), latest.pairs(), kRulingOutAlpha).shift
          : stats::rank_shift(base.levels, latest.levels, kRulingOutAlpha);
  return shift.interval && shift.estimate < std::log1p(criteria.threshold) &&
         shift.interval->high < std::log1p(criteria.resolution);
}

}  // namespace

std::string_view name(Change change) {
  constexpr std::array kNames = {"regression", "improvement", "unchanged", "not-slower",
                                 "inconclusive"};
  return kNames.at(static_cast<std::size_t>(change));
}

Judgement judge(const Launches& base, const Launches& latest, Criteria criteria,
                std::size_t benchmarks) {
  const double alpha = kComparisonAlpha / static_cast<double>(benchmarks);
  Judgement judgement{.raw = stats::rank_shift(base.levels, latest.levels, alpha)};
  if (base.controlled() && latest.controlled()) {
    judgement.adjusted = stats::adjusted_shift(base.pairs(), latest.pairs(), alpha);
    judgement.control_shift = stats::shift_between(base.controls, latest.controls);
    judgement.machine_changed =
        std::abs(judgement.control_shift) >= std::log1p(criteria.resolution);
  }
  const stats::Shift& shift = judgement.deciding();
  judgement.change = classify(shift, criteria);
  if (judgement.change == Change::inconclusive && criteria.only_slowdowns &&
      rules_out(base, latest, criteria))
    judgement.change = Change::not_slower;
  if (shift.interval) {
    judgement.detectable =
        std::max(criteria.threshold, std::expm1(shift.estimate - shift.interval->low));
  }
  return judgement;
}

}  // namespace commtest::tracking
