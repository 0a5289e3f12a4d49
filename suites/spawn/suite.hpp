#pragma once

#include <string>
#include <vector>

#include "core/harness/case.hpp"

namespace commtest::suites::spawn {

harness::Cases cases(const harness::Settings& settings);

// All that a spawned process does between MPI_Init and MPI_Finalize.
void serve_parents(const std::vector<std::string>& arguments);

}  // namespace commtest::suites::spawn
