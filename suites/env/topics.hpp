#pragma once

#include "core/harness/case.hpp"
#include "core/mpi/checks.hpp"
#include "suites/kit/expect.hpp"

namespace commtest::suites::env {

using harness::Context;
using kit::expect;

harness::Cases start_cases();
harness::Cases machine_cases();
harness::Cases error_cases();
harness::Cases memory_cases();
harness::Cases request_cases();
harness::Cases status_cases();
harness::Cases handle_cases();
harness::Cases buffer_cases();
harness::Cases tool_cases();

}  // namespace commtest::suites::env
