#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::attr {

// The topics of the suite, a file each.
harness::Cases storing_cases();
harness::Cases copying_cases();
harness::Cases constructor_cases();
harness::Cases failing_callback_cases();
harness::Cases nested_call_cases();
harness::Cases random_walk_cases();
harness::Cases predefined_cases();
harness::Cases lifetime_cases();

}  // namespace commtest::suites::attr
