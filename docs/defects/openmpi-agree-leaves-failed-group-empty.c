// After an agreement has reported a death, the failed group may still be empty.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 4 ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int flag = 1, failed;
  MPI_Group group;
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 3) raise(SIGKILL);
  int code = MPIX_Comm_agree(MPI_COMM_WORLD, &flag);
  MPIX_Comm_get_failed(MPI_COMM_WORLD, &group);
  MPI_Group_size(group, &failed);
  printf("agree gave %d; %d failed, expected 1\n", code, failed);
  MPI_Finalize();
  return failed != 1;
}
