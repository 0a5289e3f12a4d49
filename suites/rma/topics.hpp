#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::rma {

harness::Cases sweep_cases();
harness::Cases active_cases();
harness::Cases passive_cases();
harness::Cases request_cases();
harness::Cases atomic_cases();
harness::Cases attach_cases();
harness::Cases query_cases();
harness::Cases window_cases();
harness::Cases error_cases();
harness::Cases large_cases();

}  // namespace commtest::suites::rma
