#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::session {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::session
