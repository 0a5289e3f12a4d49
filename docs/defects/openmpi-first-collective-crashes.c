// On several hosts, a revocation during a communicator's first collective crashes the others.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 4 --host a:2,b:2 ./a.out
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
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  if (rank == 1) {
    sleep(1);
    MPIX_Comm_revoke(comm);
  } else {
    printf("it gave %d, expected %d\n", MPI_Bcast(&rank, 1, MPI_INT, 1, comm), MPIX_ERR_REVOKED);
  }
  MPI_Finalize();
}
