// MPI_Reduce_scatter in place, where rank 1's block is longer than rank 0's.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

static int data[300000];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int counts[2] = {100000, 200000};
  for (int i = 0; i < 300000; ++i) data[i] = 1;
  MPI_Reduce_scatter(MPI_IN_PLACE, data, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("expected 2, observed %d\n", data[0]);
  MPI_Finalize();
  return data[0] != 2;
}
