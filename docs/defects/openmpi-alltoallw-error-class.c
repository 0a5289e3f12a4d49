// MPI_Alltoallw gives MPI_ERR_IN_STATUS, though it has no status.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(void) {
  int rank, wrong = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int out[4] = {0}, in[4], counts[] = {1, 1, 1, 1}, offsets[] = {0, 4, 8, 12};
  MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
  for (int i = 0; i < 1000; ++i) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
      MPIX_Comm_revoke(comm);
    } else {
      int code = MPI_Alltoallw(out, counts, offsets, types, in, counts, offsets, types, comm);
      if (code != MPIX_ERR_REVOKED) printf("it gave %d, expected %d\n", code, MPIX_ERR_REVOKED);
      wrong |= code != MPIX_ERR_REVOKED;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Comm_free(&comm);
  }
  MPI_Finalize();
  return wrong;
}
