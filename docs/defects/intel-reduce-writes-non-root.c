// The receive buffer is significant only at the root, so the others may pass NULL.
// Run: mpiexec -n 3 --host a:2,b:1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, one = 1, sum = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Reduce(&one, &sum, 1, MPI_INT, MPI_SUM, 1, MPI_COMM_WORLD);
  if (rank == 2) printf("expected -1, observed %d\n", sum);
  MPI_Finalize();
  return rank == 2 && sum != -1;
}
