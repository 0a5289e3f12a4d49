// A rank accepts a long message over TCP and dies. The sender's next calls die of SIGSEGV.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 3 --host a,b,c ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

#include <mpi-ext.h>

enum { kCount = 65536 };
static int data[kCount];

// With fault tolerance, a crash alone would leave the exit status at 0.
static void crashed(int number) {
  psignal(number, "a rank crashed");
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(void) {
  int rank, flag = 1;
  MPI_Request request;
  MPI_Init(NULL, NULL);
  signal(SIGSEGV, crashed);
  signal(SIGPIPE, SIG_IGN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 2) {
    MPI_Probe(1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(data, kCount, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    raise(SIGKILL);
  }
  if (rank == 1) {
    MPI_Send(data, kCount, MPI_INT, 2, 0, MPI_COMM_WORLD);
    MPIX_Comm_revoke(MPI_COMM_WORLD);
  }
  MPIX_Comm_agree(MPI_COMM_WORLD, &flag);
  printf("rank %d survived\n", rank);
  MPI_Finalize();
}
