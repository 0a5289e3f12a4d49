#pragma once

#include "core/harness/case.hpp"

// One function for each file of cases.
namespace commtest::suites::spawn {

harness::Cases port_cases();
harness::Cases name_cases();
harness::Cases program_cases();
harness::Cases refusal_cases();  // each may last until its deadline

namespace source {
inline constexpr const char* kSpawn = "Starting Processes and Establishing Communication";
inline constexpr const char* kServer = "Server Routines";
inline constexpr const char* kClient = "Client Routines";
inline constexpr const char* kNames = "Name Publishing";
}  // namespace source

}  // namespace commtest::suites::spawn
