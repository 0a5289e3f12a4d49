#pragma once

#include <cstddef>
#include <vector>

#include "core/stats/summary.hpp"

namespace commtest::stats {

struct ChangePoint {
  std::size_t index = 0;  // of the first value at the new level
  double shift = 0;
};

struct StepCriteria {
  double alpha = 0;  // the chance of finding any step in a flat history
  double smallest_shift = 0;
};

// The lasting steps in a history of logarithms, in order.
std::vector<ChangePoint> find_change_points(Values history, StepCriteria criteria);

// Whether a history of this length could show a step at all, however large.
bool can_show_change(std::size_t length, double alpha);

}  // namespace commtest::stats
