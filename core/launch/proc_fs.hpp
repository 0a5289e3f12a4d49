#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

// What /proc says. A process that is gone, or another user's, gives empty answers.
namespace commtest::launch {

pid_t parent_of(pid_t process);
std::vector<pid_t> descendants_of(pid_t process);
std::string executable_of(pid_t process);
std::vector<std::string> arguments_of(pid_t process);
std::vector<std::string> environment_of(pid_t process);
std::vector<int> open_descriptors();

}  // namespace commtest::launch
