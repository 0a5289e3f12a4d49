#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::attr {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::attr
