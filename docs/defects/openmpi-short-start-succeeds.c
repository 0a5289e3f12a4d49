// A short persistent send to a rank on another host succeeds after its death was reported.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 3 --host a,b,c ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include <mpi-ext.h>

int main(void) {
  int rank, value;
  MPI_Init(NULL, NULL);
  signal(SIGPIPE, SIG_IGN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Request request;
  MPI_Send_init(&rank, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 2) {
    if (fork() != 0) raise(SIGKILL);
    // This child keeps the connections open for a moment, as a slow network would.
    setsid();
    for (int fd = 0; fd < 3; ++fd) close(fd);
    sleep(2);
    _exit(0);
  }

  MPI_Recv(&value, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Start(&request);
  int code = MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("the send gave %d, expected %d\n", code, MPIX_ERR_PROC_FAILED);
  MPI_Finalize();
  return code != MPIX_ERR_PROC_FAILED;
}
