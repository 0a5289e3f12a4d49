#pragma once

#include "core/harness/worker_command.hpp"

namespace commtest::cmd {

// The whole life of a worker: opens the library, then its module. Returns the exit code.
int run_worker(const harness::WorkerCommand& command, char** argv);

}  // namespace commtest::cmd
