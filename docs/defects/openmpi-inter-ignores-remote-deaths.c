// The failed group of an intercommunicator lacks the remote group's dead.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
#include <mpi.h>
#include <signal.h>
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

  if (rank == 1) raise(SIGKILL);
  int failed;
  MPI_Group group;
  int code = MPI_Recv(NULL, 0, MPI_INT, 0, 0, inter, MPI_STATUS_IGNORE);
  MPIX_Comm_get_failed(inter, &group);
  MPI_Group_size(group, &failed);
  printf("the receive gave %d; %d failed, expected 1\n", code, failed);
  MPI_Finalize();
  return failed != 1;
}
