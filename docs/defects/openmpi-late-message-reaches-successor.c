// A message sent on a revoked and freed communicator turns up on the next one.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#include <mpi-ext.h>

int main(void) {
  int rank, found;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Barrier(MPI_COMM_WORLD);
  sleep(rank == 0 ? 1 : 2);
  if (rank == 0) MPIX_Comm_revoke(comm);
  if (rank == 1) MPI_Send(&rank, 1, MPI_INT, 0, 0, comm);
  MPI_Comm_free(&comm);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &found, MPI_STATUS_IGNORE);
  printf("found is %d, expected 0\n", found);
  MPI_Finalize();
  return found;
}
