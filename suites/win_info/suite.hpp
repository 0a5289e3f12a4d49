#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::win_info {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::win_info
