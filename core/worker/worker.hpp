#pragma once

#include "core/harness/case.hpp"
#include "core/harness/worker_command.hpp"

namespace commtest::worker {

// The life of one rank, from MPI_Init to MPI_Finalize. Returns its exit code.
int run(harness::WorkerRole role, const harness::JobSpec& spec, harness::Catalogue catalogue);

}  // namespace commtest::worker
