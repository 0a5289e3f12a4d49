#pragma once

#include "core/report/model.hpp"
#include "core/tracking/judgement.hpp"
#include "core/tracking/recording.hpp"

namespace commtest::tracking {

// Adds the findings and extra["comparison"] to `result`. Throws UsageError for runs with different
// numbers of ranks or methods.
void compare(const Archive& base, const Archive& latest, Criteria criteria, report::Report& result);

// Parts of that `comparison`: one of its benchmarks, and the fields that give its criteria.
Json comparison_row(const Launches& base, const Launches& latest, const Judgement& judgement);
Json criteria_json(Criteria criteria);

// "+21.0% [+14.2%, +28.3%] at equal control (raw +19.5%)"
std::string shift_text(const Judgement& judgement);

// Adds one finding for all the lines, unless there are none.
void add_list(report::Report& result, report::Severity severity, std::string_view kind,
              std::string_view heading, const std::vector<std::string>& lines);

}  // namespace commtest::tracking
