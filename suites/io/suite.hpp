#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::io {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::io
