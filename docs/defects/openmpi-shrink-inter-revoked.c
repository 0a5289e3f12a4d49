// Shrinking a revoked intercommunicator fails, crashes or hangs.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 4 ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

#include <mpi-ext.h>

// With fault tolerance, a crash alone would leave the exit status at 0.
static void crashed(int number) {
  psignal(number, "a rank crashed");
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  signal(SIGSEGV, crashed);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm half, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
  MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
  MPI_Barrier(MPI_COMM_WORLD);
  MPIX_Comm_revoke(inter);
  MPI_Comm shrunk;
  int code = MPIX_Comm_shrink(inter, &shrunk);
  printf("shrink gave %d, expected 0\n", code);
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
