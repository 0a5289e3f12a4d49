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

void ignore_error(MPI_Comm* /*comm*/, int* /*code*/, ...) {}

void keep_errors_returning(MPI_Comm comm) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  if (comm == MPI_COMM_NULL || PMPI_Comm_get_errhandler(comm, &handler) != MPI_SUCCESS) return;
  if (handler == MPI_ERRORS_ARE_FATAL) PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  PMPI_Errhandler_free(&handler);
}

Comm duplicate(harness::Context& t, MPI_Comm comm) {
  Comm copy;
  SETUP_MPI(t, MPI_Comm_dup(comm, copy.address()));
  keep_errors_returning(copy);
  return copy;
}

Comm split(harness::Context& t, MPI_Comm comm, int colour, int key) {
  Comm part;
  SETUP_MPI(t, MPI_Comm_split(comm, colour, key, part.address()));
  keep_errors_returning(part);
  return part;
}

}  // namespace commtest::mpi
