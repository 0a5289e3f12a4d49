#pragma once

#include <limits>
#include <string>
#include <vector>

#include "core/report/defects.hpp"

// Known defects on the console.
namespace commtest::report {

constexpr int kAnyLines = std::numeric_limits<int>::max();

// A line for each of the gravest, as far as `room` has lines, and a count of the others. With
// kAnyLines, those that the programs do not call are listed too.
std::string defect_lines(const std::vector<std::string>& preface, const Defects& defects, int room,
                         bool colour);

// Empty if there is no advice.
std::string advice_lines(const std::string& library, const Defects& defects, bool colour);

// Those of `commtest report` on several reports.
std::string side_by_side_lines(const Report& report, bool in_full, bool colour);

}  // namespace commtest::report
