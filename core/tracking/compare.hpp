#pragma once

#include "core/report/model.hpp"
#include "core/tracking/judgement.hpp"
#include "core/tracking/recording.hpp"

namespace commtest::tracking {

// Adds the findings and extra["comparison"] to `result`. Throws UsageError for runs with different
// numbers of ranks or methods.
void compare(const Archive& base, const Archive& latest, Criteria criteria, report::Report& result);

}  // namespace commtest::tracking
