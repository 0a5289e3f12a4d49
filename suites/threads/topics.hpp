#pragma once

#include "core/harness/case.hpp"

// One function for each file of cases.
namespace commtest::suites::threads {

// These name their own levels.
harness::Cases level_cases();

// suite.cpp makes these need MPI_THREAD_MULTIPLE.
harness::Cases message_cases();
harness::Cases blocking_cases();
harness::Cases collective_cases();
harness::Cases object_cases();
harness::Cases window_cases();
harness::Cases partition_cases();
harness::Cases lasting_level_cases();

namespace source {
inline constexpr const char* kGeneral = "MPI and Threads, General";
inline constexpr const char* kClarifications = "MPI and Threads, Clarifications";
inline constexpr const char* kLevels = "MPI and Threads, Initialization";
}  // namespace source

}  // namespace commtest::suites::threads
