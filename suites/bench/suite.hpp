#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::bench {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::bench
