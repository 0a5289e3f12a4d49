#pragma once

#include "core/harness/case.hpp"
#include "suites/op/program.hpp"

namespace commtest::suites::op {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::op
