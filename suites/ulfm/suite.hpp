#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::ulfm {

harness::Cases cases(const harness::Settings& settings);

// The life of the worker that ulfm.recovery.respawn spawns.
int run_replacement();

}  // namespace commtest::suites::ulfm
