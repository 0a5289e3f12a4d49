#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::spawn {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::spawn
