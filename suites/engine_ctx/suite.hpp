#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::engine_ctx {

harness::Cases cases(const harness::Settings& settings);

}  // namespace commtest::suites::engine_ctx
