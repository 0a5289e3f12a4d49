#pragma once

#include <mpi.h>

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"

// Calls on communicators, as set-up: a failure ends the case as `error`.
namespace commtest::mpi {

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

// The function of a handler that does nothing.
void ignore_error(MPI_Comm* comm, int* code, ...);

// For a new communicator, which need not inherit a handler: errors return unless it has a user's.
void keep_errors_returning(MPI_Comm comm);

// Collective over `comm`. split() gives a null communicator for MPI_UNDEFINED.
Comm duplicate(harness::Context& t, MPI_Comm comm);
Comm split(harness::Context& t, MPI_Comm comm, int colour, int key);

}  // namespace commtest::mpi
