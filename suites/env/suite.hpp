#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::env {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::env
