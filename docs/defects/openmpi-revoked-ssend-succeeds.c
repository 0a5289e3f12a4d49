// A synchronous send that nobody received succeeds when its target revokes.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(void) {
  int rank, code = MPIX_ERR_REVOKED;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  for (int i = 0; i < 100 && code == MPIX_ERR_REVOKED; ++i) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (rank == 1) {
      MPI_Probe(0, 0, comm, MPI_STATUS_IGNORE);
      MPIX_Comm_revoke(comm);
    } else {
      code = MPI_Ssend(&rank, 1, MPI_INT, 1, 0, comm);
    }
    MPI_Bcast(&code, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  printf("the send gave %d, expected %d\n", code, MPIX_ERR_REVOKED);
  MPI_Finalize();
  return code != MPIX_ERR_REVOKED;
}
