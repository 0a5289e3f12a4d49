#pragma once

#include "core/harness/start.hpp"

namespace commtest::mpi {

// MPI_Init or MPI_Init_thread, for any start but `none`. Throws std::runtime_error.
void start(harness::Start how);

// Whether start() was given at least the thread level that `how` names, if it names one.
bool has_started_at(harness::Start how);

// The MPI_THREAD_ constant; MPI_THREAD_SINGLE for a start that names none.
int thread_level(harness::Start how);

// On MPI_COMM_WORLD and MPI_COMM_SELF.
void let_errors_return();

}  // namespace commtest::mpi
