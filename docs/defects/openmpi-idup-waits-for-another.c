// Rank 0 starts copies of two communicators. Rank 1 starts one only when the other is complete.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm parents[2], copies[2];
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++) MPI_Comm_dup(MPI_COMM_WORLD, &parents[i]);
  for (int late = 0; late < 2; late++) {
    if (rank == 0) MPI_Comm_idup(parents[late], &copies[0], &requests[0]);
    MPI_Comm_idup(parents[1 - late], &copies[1], &requests[1]);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    if (rank != 0) MPI_Comm_idup(parents[late], &copies[0], &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  }
  puts("all copies are complete");
  return MPI_Finalize();
}
