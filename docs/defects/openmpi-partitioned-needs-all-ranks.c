// Ranks 0 and 1 transfer one partition, and the others take no part.
// Run: mpiexec -n 3 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, data = 7;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  printf("rank %d: expected to return\n", rank);
  fflush(stdout);
  if (rank < 2) {
    MPI_Request request;
    if (rank == 0)
      MPI_Psend_init(&data, 1, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    if (rank == 1)
      MPI_Precv_init(&data, 1, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (rank == 0) MPI_Pready(0, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
