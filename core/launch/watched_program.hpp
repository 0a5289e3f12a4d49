#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace commtest::launch {

// Runs a program that is no part of a job, from a process that a rank has started for that alone.
// The program gets none of the job's variables and all of the host's CPUs, and whatever it has
// started ends with it, at the deadline, or with the rank. `take` gets both its streams as they
// come. Returns how it failed, as in "exited with status 3"; empty if it did not.
std::string run_watched(const std::vector<std::string>& command, double seconds,
                        const std::function<void(std::string_view)>& take);

}  // namespace commtest::launch
