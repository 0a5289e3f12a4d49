#pragma once

#include "core/report/model.hpp"
#include "core/tracking/recording.hpp"

namespace commtest::tracking {

constexpr double kDefaultTrendThreshold = 0.08;

// Adds the findings and extra["trend"] to `result`. Each report is a night. A step of less than
// `threshold`, a relative change, is not reported.
void trend(const Archive& archive, double threshold, report::Report& result);

}  // namespace commtest::tracking
