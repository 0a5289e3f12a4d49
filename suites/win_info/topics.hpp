#pragma once

#include "core/harness/case.hpp"

// The topics of the suite, a file each.
namespace commtest::suites::win_info {

harness::Cases info_object_cases();
harness::Cases window_hint_cases();
harness::Cases isolation_cases();
harness::Cases shared_layout_cases();
harness::Cases memory_cases();
harness::Cases error_handler_cases();
harness::Cases rma_behaviour_cases();
harness::Cases communicator_hint_cases();

}  // namespace commtest::suites::win_info
