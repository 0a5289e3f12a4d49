#include "core/mpi/comms.hpp"

#include "core/mpi/checks.hpp"

namespace commtest::mpi {

int rank_in(MPI_Comm comm) {
  int rank = MPI_UNDEFINED;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

Comm duplicate(harness::Context& t, MPI_Comm comm) {
  Comm copy;
  SETUP_MPI(t, MPI_Comm_dup(comm, copy.address()));
  return copy;
}

Comm split(harness::Context& t, MPI_Comm comm, int colour, int key) {
  Comm part;
  SETUP_MPI(t, MPI_Comm_split(comm, colour, key, part.address()));
  return part;
}

}  // namespace commtest::mpi
