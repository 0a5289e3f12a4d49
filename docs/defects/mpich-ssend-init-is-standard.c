// A synchronous send completes only once its receive has been posted.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int value = 1;
  int finished = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    MPI_Ssend_init(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Start(&request);
    for (double end = MPI_Wtime() + 0.2; !finished && MPI_Wtime() < end;)
      MPI_Test(&request, &finished, MPI_STATUS_IGNORE);
    printf("with no receive posted, the send has %sfinished\n", finished ? "" : "not ");
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 0) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
  }
  MPI_Finalize();
  return finished;
}
