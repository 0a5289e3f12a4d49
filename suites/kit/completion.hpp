#pragma once

#include <mpi.h>

#include <array>

#include "core/harness/context.hpp"

// One request in each of the calls that complete requests. In a list it stands behind a null one.
namespace commtest::kit {

inline constexpr std::array kCompletions = {"MPI_Wait",    "MPI_Test",     "MPI_Waitany",
                                            "MPI_Testany", "MPI_Waitsome", "MPI_Testsome",
                                            "MPI_Waitall", "MPI_Testall"};

struct Completion {
  int code = MPI_SUCCESS;
  bool is_done = false;
  MPI_Status status{};
};

// Makes the call once, and until it is done.
Completion complete_with(harness::Context& t, const char* function, MPI_Request& request,
                         bool wants_status);
Completion finish_with(harness::Context& t, const char* call, MPI_Request& request,
                       bool wants_status);

// The call must return this class, or have it in the status if it gives several.
void expect_failure(harness::Context& t, const char* call, MPI_Request& request, int error_class);

}  // namespace commtest::kit
