#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::accept {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::accept
