// A short nonblocking send succeeds on a revoked communicator.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Request request;
  MPIX_Comm_revoke(comm);
  MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, comm, &request);
  int code = MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("the send gave %d, expected %d\n", code, MPIX_ERR_REVOKED);
  MPI_Finalize();
  return code != MPIX_ERR_REVOKED;
}
