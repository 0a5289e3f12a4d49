// The minimum of 1 and the largest unsigned long.
// Run: mpiexec -n 1 ./a.out
#include <limits.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  unsigned long in = 1, inout = ULONG_MAX;
  MPI_Reduce_local(&in, &inout, 1, MPI_UNSIGNED_LONG, MPI_MIN);
  printf("expected 1, observed %lu\n", inout);
  MPI_Finalize();
  return inout != 1;
}
