// A nonblocking agreement fails on a revoked intercommunicator.
// mpirun --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm inter;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &inter);
  MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
  MPI_Barrier(MPI_COMM_WORLD);

  int flag = 1;
  MPI_Request request;
  MPIX_Comm_revoke(inter);
  MPIX_Comm_iagree(inter, &flag, &request);
  printf("iagree gave %d, expected 0\n", MPI_Wait(&request, MPI_STATUS_IGNORE));
  MPI_Finalize();
}
