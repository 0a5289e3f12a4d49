#pragma once

#include <mpi.h>

#include <string>

#include "core/harness/context.hpp"

// Each macro makes one MPI call in plain sight and uses its source text in messages. Errors return
// on MPI_COMM_WORLD and MPI_COMM_SELF; a window needs MPI_Win_set_errhandler of its own.

// The call under judgement must succeed. Yields whether it did.
#define CHECK_MPI(t, call) \
  ::commtest::mpi::check_class((t), #call, ((t).entering(#call), (call)), MPI_SUCCESS)

// The call under judgement must return this error class. Yields whether it did.
#define CHECK_MPI_CLASS(t, call, expected) \
  ::commtest::mpi::check_class((t), #call, ((t).entering(#call), (call)), (expected))

// The same as CHECK_MPI, for a call that only completes those that later checks are about.
#define CHECK_SYNC_MPI(t, call)                                                          \
  ::commtest::mpi::check_class(                                                          \
      (t), #call, ((t).setting_up(#call, ::commtest::harness::TrialStep::wait), (call)), \
      MPI_SUCCESS)

// Judges nothing. Yields the error class, for calls with several legal outcomes.
#define TRY_MPI(t, call) ::commtest::mpi::error_class(((t).entering(#call), (call)))

// Set-up that must succeed: it counts as no check, and a failure ends the case as `error`.
#define SETUP_MPI(t, call) \
  ::commtest::mpi::require_success((t), #call, ((t).setting_up(#call), (call)))

namespace commtest::mpi {

int error_class(int code);

// "MPI_ERR_OP", "MPIX_ERR_REVOKED", or "error class 123".
std::string class_name(int error_class);

bool check_class(harness::Context& t, const char* call, int code, int expected_class);
void require_success(harness::Context& t, const char* call, int code);

}  // namespace commtest::mpi
