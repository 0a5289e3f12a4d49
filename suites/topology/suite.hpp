#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::topology {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::topology
