// MPI_Reduce of 1024 ints in place at root 1.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, data[1024] = {1};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Reduce(rank == 1 ? MPI_IN_PLACE : data, rank == 1 ? data : NULL, 1024, MPI_INT, MPI_SUM, 1,
             MPI_COMM_WORLD);
  if (rank == 1) printf("expected 2, observed %d\n", data[0]);
  MPI_Finalize();
  return rank == 1 && data[0] != 2;
}
