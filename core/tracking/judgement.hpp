#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "core/stats/shift.hpp"
#include "core/tracking/recording.hpp"

namespace commtest::tracking {

// The chance that any interval of one comparison misses.
constexpr double kComparisonAlpha = 0.025;

// Relative changes: 0.03 is 3%.
struct Criteria {
  double threshold = 0.03;      // a smaller change is never reported
  double resolution = 0.20;     // `unchanged` needs a change of this size to be ruled out
  bool only_slowdowns = false;  // so that ruling one out is enough, as `not_slower`
};

// A run is good only if each benchmark rules a slowdown out, so these chances do not add up. Each
// is half of this.
constexpr double kRulingOutAlpha = 0.1;

// `not_slower` rules a slowdown out, and leaves open whether there is a large gain.
enum class Change { regression, improvement, unchanged, not_slower, inconclusive };

std::string_view name(Change change);

// What two sets of launches say of one benchmark. Shifts are differences of logarithms.
struct Judgement {
  Change change = Change::inconclusive;
  stats::Shift raw;
  std::optional<stats::AdjustedShift> adjusted;  // if every launch has a control
  double control_shift = 0;
  bool machine_changed = false;
  std::optional<double> detectable;  // the smallest relative slowdown that would be a regression

  bool machine_is_slower() const { return machine_changed && control_shift > 0; }
  const stats::Shift& deciding() const { return adjusted ? adjusted->shift : raw; }
};

// `benchmarks` is how many the comparison has: each gets its share of kComparisonAlpha.
Judgement judge(const Launches& base, const Launches& latest, Criteria criteria,
                std::size_t benchmarks);

}  // namespace commtest::tracking
