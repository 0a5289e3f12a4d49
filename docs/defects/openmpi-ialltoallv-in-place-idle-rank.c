// Ranks 0 and 3 exchange an int in place, and the others have nothing to exchange.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int data[4] = {0}, busy = rank % 3 == 0, counts[4] = {busy, 0, 0, busy}, displs[4] = {0, 1, 2, 3};
  MPI_Request request;
  printf("rank %d: expected to return\n", rank);
  fflush(stdout);
  MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, MPI_INT, data, counts, displs, MPI_INT, MPI_COMM_WORLD,
                 &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
