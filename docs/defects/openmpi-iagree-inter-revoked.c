// A nonblocking agreement fails on a revoked intercommunicator. With an argument, the
// intercommunicator is healthy.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out
// Run for openmpi-iagree-inter-crashes: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 ./a.out healthy
// Run for openmpi-iagree-inter-across-hosts: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 2 --host a,b ./a.out healthy
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

#include <mpi-ext.h>

// With fault tolerance, a crash alone would leave the exit status at 0.
static void crashed(int number) {
  psignal(number, "a rank crashed");
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  signal(SIGSEGV, crashed);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm inter;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &inter);
  MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
  MPI_Barrier(MPI_COMM_WORLD);

  int flag = 1;
  MPI_Request request;
  if (argc == 1) MPIX_Comm_revoke(inter);
  MPIX_Comm_iagree(inter, &flag, &request);
  int code = MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("iagree gave %d, expected 0\n", code);
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
