#pragma once

#include <string>

#include "core/launch/driver.hpp"

namespace commtest::cmd {

// Asks the library who it is in a child process, since this one must never call MPI.
launch::Platform probe_platform();

// What --version prints.
std::string version_text();

// Runs the whole life of a process. An exception is printed and gives 1.
int exit_code_of(const std::function<int()>& life);

}  // namespace commtest::cmd
