#pragma once

#include <vector>

#include "core/report/benchmark.hpp"

namespace commtest::tracking {

// One benchmark from its launches, of which there is at least one. Each keeps its summary.
report::Benchmark merge_launches(const std::vector<report::Benchmark>& launches);

// Likewise, from two runs of one or more launches.
report::Benchmark merge_runs(const report::Benchmark& first, const report::Benchmark& second);

}  // namespace commtest::tracking
