#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::coll {

harness::Cases barrier_cases();
harness::Cases movement_cases();
harness::Cases count_cases();
harness::Cases pending_cases();
harness::Cases large_cases();

}  // namespace commtest::suites::coll
