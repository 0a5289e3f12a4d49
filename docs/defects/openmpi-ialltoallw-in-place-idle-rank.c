// Ranks 0 and 3 exchange an int in place, and the others have nothing to exchange.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int data[4] = {0}, busy = rank % 3 == 0, counts[4] = {busy, 0, 0, busy},
      displs[4] = {0, 4, 8, 12};
  MPI_Datatype types[4] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
  MPI_Request request;
  printf("rank %d: expected to return\n", rank);
  fflush(stdout);
  MPI_Ialltoallw(MPI_IN_PLACE, NULL, NULL, NULL, data, counts, displs, types, MPI_COMM_WORLD,
                 &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return wrong;
}
