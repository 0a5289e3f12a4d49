#pragma once

#include <span>
#include <vector>

#include "core/stats/shift.hpp"

// A control is measured beside each timing and depends only on the machine. The model is
// level = the library's share + slope x control, with both as logarithms of times.
namespace commtest::stats {

struct Controlled {
  double level = 0;
  double control = 0;
};

using ControlledValues = std::span<const Controlled>;

// Fewer values on a side cannot tell an odd launch from a change.
constexpr std::size_t kFewestControlled = 4;

struct AdjustedShift {
  Shift shift;
  double slope = 0;
};

// The shift between two samples at equal control, by a regression that outliers hardly move. The
// interval widens if `after` has mostly controls that `before` never had, since the slope is
// untested there.
AdjustedShift adjusted_shift(ControlledValues before, ControlledValues after, double alpha);

// Whether most of `after` is no slower than a good part of `before` was at the same control. A
// shift may then be a state that the control misses. `slope` is that of adjusted_shift().
bool is_familiar(ControlledValues before, ControlledValues after, double slope);

// Each level as it would have been at the history's median control. What the control does is learnt
// from the differences between neighbours, so that a few steps do not disturb it.
std::vector<double> at_usual_control(ControlledValues history);

}  // namespace commtest::stats
