#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::comm {

harness::Cases group_cases();
harness::Cases constructor_cases();
harness::Cases inter_cases();
harness::Cases cartesian_cases();
harness::Cases graph_cases();
harness::Cases property_cases();

}  // namespace commtest::suites::comm
