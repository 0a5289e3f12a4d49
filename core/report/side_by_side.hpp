#pragma once

#include <string>
#include <vector>

#include "core/report/model.hpp"
#include "core/report/table.hpp"

// How the result of `commtest report` on several reports reads.
namespace commtest::report {

constexpr const char* kSideBySide = "side_by_side";  // its key in Report::extra

// What a cell says of a library.
constexpr const char* kHasDefect = "has it";
constexpr const char* kPasses = "passes";
constexpr const char* kFails = "fails";
constexpr const char* kNotTested = "not tested";

// Each has a column for each library after its first. They are of the runs, the suites, and the
// defects of each impact; there are none in another report. Both throw UsageError if it is damaged.
std::vector<Table> side_by_side_tables(const Report& report);

// Which library comes off best.
std::string side_by_side_conclusion(const Report& report);

}  // namespace commtest::report
