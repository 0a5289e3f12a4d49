#include "core/stats/control.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

namespace commtest::stats {
namespace {

// What is believed of the slope where the control varies too little to show it.
constexpr double kPriorSlope = 0.8;
constexpr double kPriorSlopeError = 0.5;

// Huber's limit in units of the scale, and the variance of a standard normal clipped there.
constexpr double kClip = 1.5;
constexpr double kClippedVariance = 0.7785;
constexpr double kSmallestScale = 1e-4;
constexpr int kIterations = 100;
// A few launches can seem this much noisier than all of them together.
constexpr double kNoisierByChance = 1.5;

// The model's own errors, which more launches do not reduce: the drift between two recordings that
// the control misses, and the slope's error across a gap between the samples' controls.
constexpr double kDrift = 0.02;
constexpr double kSlopeErrorInGap = 0.5;

// Within one state of a machine the control's own noise flattens the fitted slope, so it says
// little of the step to another state. That slope may be anything from 0 to this.
constexpr double kSteepestSlopeInGap = 2;

// Launches whose controls are this close saw the machine in the same state.
constexpr double kWidthOfAState = 0.06;

struct Side {
  explicit Side(ControlledValues all) : values(all), count(static_cast<double>(all.size())) {
    for (const auto& value : values) {
      centre.level += value.level / count;
      centre.control += value.control / count;
    }
    for (const auto& value : values) spread += std::pow(value.control - centre.control, 2);
  }

  ControlledValues values;
  double count;
  Controlled centre;  // the fitted line passes through it
  double spread = 0;  // the sum of squares of the control
};

// Two parallel lines, fitted by Huber's "proposal 2": least squares on clipped residuals.
class ParallelLines {
 public:
  ParallelLines(ControlledValues before, ControlledValues after)
      : sides_{Side(before), Side(after)} {
    for (int iteration = 0; iteration < kIterations; ++iteration) improve();
  }

  double slope() const { return slope_; }
  double degrees_of_freedom() const { return std::max(count() - 3, 1.0); }
  double distance() const {
    return sides_[1].centre.level - sides_[0].centre.level - slope_ * control_distance();
  }

  // The values of the first side, each with its residual as its level.
  std::vector<Controlled> above_first_line() const {
    std::vector<Controlled> heights;
    for (const auto& value : sides_[0].values)
      heights.push_back({residual_of(value, sides_[0]), value.control});
    return heights;
  }

  double distance_error() const {
    const double kept = std::max(unclipped_, 1.0) / count();
    const double small_sample = 1 + 3 / count() * (1 - kept) / kept;
    const double noise = small_sample * scale_ * std::sqrt(kClippedVariance) / kept;
    double variance = std::pow(noise * control_distance(), 2) / slope_weight();
    for (const Side& side : sides_) {
      const double own = own_noise(side);
      variance += std::pow(own > kNoisierByChance * noise ? own : noise, 2) / side.count;
    }
    return std::sqrt(variance);
  }

 private:
  double count() const { return sides_[0].count + sides_[1].count; }
  double control_distance() const { return sides_[1].centre.control - sides_[0].centre.control; }
  double prior_weight() const { return std::pow(scale_ / kPriorSlopeError, 2); }
  double slope_weight() const { return sides_[0].spread + sides_[1].spread + prior_weight(); }

  double residual_of(const Controlled& value, const Side& side) const {
    return value.level - side.centre.level - slope_ * (value.control - side.centre.control);
  }

  // The larger side sets the scale. The other may scatter far more, as in a burst of noise.
  double own_noise(const Side& side) const {
    double squares = 0;
    double unclipped = 0;
    for (const auto& value : side.values) {
      const double size = std::abs(residual_of(value, side));
      if (size <= kClip * scale_) ++unclipped;
      squares += std::pow(std::min(size, kClip * scale_), 2);
    }
    return std::sqrt(squares * side.count) / std::max(unclipped, 1.0);
  }

  void improve() {
    double pull = prior_weight() * (kPriorSlope - slope_);
    double squares = 0;
    unclipped_ = 0;
    for (Side& side : sides_) {
      double lift = 0;
      for (const auto& value : side.values) {
        const double offset = value.control - side.centre.control;
        const double residual = residual_of(value, side);
        const double clipped = std::clamp(residual, -kClip * scale_, kClip * scale_);
        if (std::abs(residual) <= kClip * scale_) ++unclipped_;
        lift += clipped;
        pull += clipped * offset;
        squares += clipped * clipped;
      }
      side.centre.level += lift / side.count;
    }
    slope_ += pull / slope_weight();
    scale_ = std::max(std::sqrt(squares / degrees_of_freedom() / kClippedVariance), kSmallestScale);
  }

  std::array<Side, 2> sides_;
  double slope_ = kPriorSlope;
  double scale_ = 1;
  double unclipped_ = 0;
};

// How far `control` lies above the nearest one of `before`.
double gap_to(ControlledValues before, double control) {
  const auto distance = [&](const Controlled& value) { return std::abs(control - value.control); };
  return control - std::ranges::min(before, {}, distance).control;
}

// The values in states that `before` has seen too, or all if those are too few.
std::vector<Controlled> comparable(ControlledValues after, ControlledValues before) {
  std::vector<Controlled> seen;
  std::ranges::copy_if(after, std::back_inserter(seen), [&](const Controlled& value) {
    return std::abs(gap_to(before, value.control)) <= kWidthOfAState;
  });
  if (seen.size() < kFewestControlled) seen.assign(after.begin(), after.end());
  return seen;
}

std::vector<double> levels_near(ControlledValues values, double control, double reach) {
  std::vector<double> levels;
  for (const Controlled& value : values) {
    if (std::abs(value.control - control) <= reach) levels.push_back(value.level);
  }
  return levels;
}

// A machine slows down in several ways, each with its own slope, so no line passes through all its
// states. This has the height of each above the line, on a grid, since there may be many launches.
class Bends {
 public:
  explicit Bends(std::function<double(double control)> height) : height_(std::move(height)) {}

  double at(double control) {
    constexpr double kStep = 0.01;
    const auto [bend, is_new] = found_.try_emplace(kStep * std::round(control / kStep));
    if (is_new) bend->second = height_(bend->first);
    return bend->second;
  }

  std::vector<Controlled> taken_from(ControlledValues values) {
    std::vector<Controlled> straight;
    for (const auto& [level, control] : values) straight.push_back({level - at(control), control});
    return straight;
  }

 private:
  std::function<double(double)> height_;
  std::map<double, double> found_;
};

// The line through the origin with the least absolute error has the median of the single slopes,
// each weighted by its run.
double serial_slope(ControlledValues history) {
  std::vector<std::pair<double, double>> slopes;
  double total = 0;
  for (std::size_t i = 1; i < history.size(); ++i) {
    const double run = history[i].control - history[i - 1].control;
    if (run == 0) continue;
    slopes.emplace_back((history[i].level - history[i - 1].level) / run, std::abs(run));
    total += std::abs(run);
  }
  std::ranges::sort(slopes);
  double passed = 0;
  for (const auto& [slope, weight] : slopes) {
    passed += weight;
    if (passed >= total / 2) return slope;
  }
  return 0;
}

}  // namespace

AdjustedShift adjusted_shift(ControlledValues before, ControlledValues after, double alpha) {
  const std::vector<Controlled> kept = comparable(after, before);
  const std::vector<Controlled> heights = ParallelLines(before, kept).above_first_line();
  Bends bends([&](double control) {
    const double reach = std::abs(gap_to(before, control)) + kWidthOfAState;
    return median(levels_near(heights, control, reach));
  });
  const std::vector<Controlled> first = bends.taken_from(before);
  const std::vector<Controlled> second = bends.taken_from(kept);
  const ParallelLines fit(first, second);
  AdjustedShift result{.shift = {.estimate = fit.distance()}, .slope = fit.slope()};
  if (std::min(before.size(), after.size()) < kFewestControlled) return result;
  const double margin =
      critical_t(fit.degrees_of_freedom(), alpha) * std::hypot(fit.distance_error(), kDrift);
  std::vector<double> gaps;
  for (const Controlled& value : kept) gaps.push_back(gap_to(before, value.control));
  const double gap = median(gaps);
  const double if_flatter = std::max(kSlopeErrorInGap, fit.slope()) * gap;
  const double if_steeper = -std::max(kSlopeErrorInGap, kSteepestSlopeInGap - fit.slope()) * gap;
  result.shift.interval = {fit.distance() - margin + std::min(if_flatter, if_steeper),
                           fit.distance() + margin + std::max(if_flatter, if_steeper)};
  return result;
}

bool is_familiar(ControlledValues before, ControlledValues after, double slope) {
  constexpr double kFewestAsSlow = 3;
  constexpr double kShareAsSlow = 0.1;
  std::vector<Controlled> heights;
  for (const auto& [level, control] : before) heights.push_back({level - slope * control, control});
  const auto was_seen = [&](const Controlled& value) {
    const std::vector<double> near = levels_near(heights, value.control, kWidthOfAState);
    const double least = value.level - slope * value.control - kDrift;
    const auto as_slow = std::ranges::count_if(near, [&](double one) { return one >= least; });
    return static_cast<double>(as_slow) >=
           std::max(kFewestAsSlow, kShareAsSlow * static_cast<double>(near.size()));
  };
  const std::vector<Controlled> kept = comparable(after, before);
  return 2 * std::ranges::count_if(kept, was_seen) >= std::ssize(kept);
}

std::vector<double> at_usual_control(ControlledValues history) {
  std::vector<double> controls;
  for (const Controlled& value : history) controls.push_back(value.control);
  const double usual = median(controls);
  const double slope = serial_slope(history);
  std::vector<double> levels;
  for (const auto& [level, control] : history) levels.push_back(level - slope * (control - usual));

  const auto is_usual = [&](std::size_t i) {
    return std::abs(controls[i] - usual) <= kWidthOfAState;
  };
  std::vector<Controlled> jumps;  // of the level, from the usual state to another
  for (std::size_t i = 1; i < history.size(); ++i) {
    if (is_usual(i - 1) == is_usual(i)) continue;
    const auto [from, to] = is_usual(i) ? std::pair(i, i - 1) : std::pair(i - 1, i);
    jumps.push_back({levels[to] - levels[from], controls[to]});
  }
  Bends bends([&](double control) {
    const std::vector<double> near = levels_near(jumps, control, kWidthOfAState);
    return near.size() < kFewestControlled ? 0 : median(near);
  });
  for (std::size_t i = 0; i < history.size(); ++i) {
    if (!is_usual(i)) levels[i] -= bends.at(controls[i]);
  }
  return levels;
}

}  // namespace commtest::stats
