#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::rma {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::rma
