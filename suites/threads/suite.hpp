#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::threads {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::threads
