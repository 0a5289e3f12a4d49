// The minimum of -1 and 1 as MPI_OFFSET.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Offset in = -1, inout = 1;
  MPI_Reduce_local(&in, &inout, 1, MPI_OFFSET, MPI_MIN);
  printf("expected -1, observed %lld\n", (long long)inout);
  MPI_Finalize();
  return inout != -1;
}
