#pragma once

#include <vector>

#include "core/report/benchmark.hpp"

namespace commtest::tracking {

// One benchmark from its launches, of which there is at least one. Each keeps its summary.
report::Benchmark merge_launches(const std::vector<report::Benchmark>& launches);

}  // namespace commtest::tracking
