#pragma once

#include <string>
#include <vector>

#include "core/harness/case.hpp"

namespace commtest::suites {

// The suites that --suite names, in the order they run.
const std::vector<std::string>& conformance_names();

// Their cases. Those of `topology` run only when there is a rank table.
harness::Cases conformance_cases(const harness::Settings& settings);

// Those, and the cases behind the other commands: everything that a worker may be asked to run.
harness::Cases all_cases(const harness::Settings& settings);

}  // namespace commtest::suites
