#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::ulfm {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::ulfm
