#pragma once

#include <mpi.h>

#include <cstdlib>
#include <string_view>

// A layer is preloaded into every process; COMMTEST_FAULT names the one misbehaviour to switch on.
namespace fault {

inline bool active(std::string_view name) {
  static const char* const chosen = std::getenv("COMMTEST_FAULT");
  return chosen != nullptr && name == chosen;
}

inline int rank_in(MPI_Comm comm = MPI_COMM_WORLD) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

inline int size_of(MPI_Comm comm = MPI_COMM_WORLD) {
  int size = 0;
  PMPI_Comm_size(comm, &size);
  return size;
}

inline bool on_last_rank() { return rank_in() == size_of() - 1; }

}  // namespace fault
