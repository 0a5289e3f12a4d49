// Both ranks start a copy and then a sum. Only rank 0 completes the copy in between.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, sum = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm copy;
  MPI_Request requests[2];
  const int mine = 100 + rank;
  MPI_Comm_idup(MPI_COMM_WORLD, &copy, &requests[0]);
  if (rank == 0) MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[1]);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  fprintf(stderr, "sum: expected 201, observed %d\n", sum);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Finalize();
  return sum != 201;
}
