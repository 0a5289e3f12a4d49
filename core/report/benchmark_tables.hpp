#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::report {

// The console tables of a report's benchmarks, comparison and trend; empty if it has none of them.
// Throws UsageError if a stored comparison or trend is malformed.
std::string benchmark_tables(const Report& report);

// "412 ns", "1.83 us".
std::string duration_text(double nanoseconds);

// A relative change: 0.2 is "+20.0%".
std::string change_text(double fraction);

}  // namespace commtest::report
