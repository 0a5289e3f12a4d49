#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::io {

harness::Cases open_cases();
harness::Cases sweep_cases();
harness::Cases pointer_cases();
harness::Cases request_cases();
harness::Cases consistency_cases();
harness::Cases property_cases();
harness::Cases representation_cases();
harness::Cases error_cases();

}  // namespace commtest::suites::io
