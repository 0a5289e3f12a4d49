// A nonblocking collective gives MPI_ERR_OTHER for a revocation.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Barrier(MPI_COMM_WORLD);

  int out[2] = {0}, in;
  MPI_Request request;
  MPIX_Comm_revoke(comm);
  int code = MPI_Ireduce_scatter_block(out, &in, 1, MPI_INT, MPI_SUM, comm, &request);
  if (code == MPI_SUCCESS) code = MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("it gave %d, expected %d\n", code, MPIX_ERR_REVOKED);
  MPI_Finalize();
  return code != MPIX_ERR_REVOKED;
}
