#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::p2p {

harness::Cases sweep_cases();
harness::Cases large_cases();
harness::Cases mode_cases();
harness::Cases matching_cases();
harness::Cases completion_cases();
harness::Cases completion_error_cases();
harness::Cases request_cases();
harness::Cases status_cases();
harness::Cases partitioned_cases();

}  // namespace commtest::suites::p2p
