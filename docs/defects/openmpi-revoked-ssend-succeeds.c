// A synchronous send that nobody received succeeds when its target revokes.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#include <mpi-ext.h>

int main(void) {
  int rank, code = MPIX_ERR_REVOKED;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Barrier(MPI_COMM_WORLD);

  if (rank == 1) {
    sleep(1);
    MPIX_Comm_revoke(comm);
  } else {
    code = MPI_Ssend(&rank, 1, MPI_INT, 1, 0, comm);
    printf("it gave %d, expected %d\n", code, MPIX_ERR_REVOKED);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return code != MPIX_ERR_REVOKED;
}
