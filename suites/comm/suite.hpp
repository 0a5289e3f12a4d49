#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::comm {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::comm
