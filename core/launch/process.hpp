#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/harness/environment.hpp"
#include "core/support/pipe.hpp"

namespace commtest::launch {

using harness::current_environment;
using harness::Environment;
using harness::parse_environment;

pid_t fork_or_throw();

// Starts a program in a session of its own, tied to this process's life. It has no input unless
// `input_fd` is given. If it cannot be started, the child says why on `error_fd` and exits 127.
pid_t spawn(const std::vector<std::string>& command, const Environment& environment, int output_fd,
            int error_fd, int input_fd = -1);

// The wait status, if the child has ended.
std::optional<int> try_wait(pid_t child);

// The signal that ended the child, or that a launcher passes on as 128 + N; 0 if none.
int signal_behind(int wait_status);

// "exited with status 1", "died of SIGKILL (signal 9)".
std::string describe_end(int wait_status);

// Sends SIGKILL to everything below `ancestor`, which is this process or a child not yet waited
// for.
void kill_descendants(pid_t ancestor);

// For a subreaper. It ends those too that are forked meanwhile, and waits only a few seconds for
// one that cannot die, as on a hung file system.
void end_own_descendants();

// The folders of a variable such as PATH.
std::vector<std::string> folders_in(const char* variable, const Environment& environment);

// The absolute path of a program, looked up on PATH if the name has no slash; empty if none.
std::string find_program(const std::string& name, const Environment& environment);

}  // namespace commtest::launch
