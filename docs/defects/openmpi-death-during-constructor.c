// News of a death can crash a rank that is making a communicator.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 4 ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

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
  if (rank == 2) ualarm(5000, 0);
  MPI_Comm comm;
  while (MPI_Comm_dup(MPI_COMM_WORLD, &comm) == MPI_SUCCESS) MPI_Comm_free(&comm);
  MPIX_Comm_revoke(MPI_COMM_WORLD);
  puts("survived");
  MPI_Finalize();
}
