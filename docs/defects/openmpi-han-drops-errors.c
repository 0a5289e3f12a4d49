// On several hosts, MPI_Allreduce succeeds without the value of a rank that revoked instead.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 4 --host a:2,b:2 ./a.out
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
  int one = 1, sum = 0;
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
  if (rank == 1) {
    sleep(1);
    MPIX_Comm_revoke(comm);
  } else {
    code = MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
    printf("it gave %d and a sum of %d, expected %d\n", code, sum, MPIX_ERR_REVOKED);
  }
  MPI_Finalize();
  return code != MPIX_ERR_REVOKED;
}
