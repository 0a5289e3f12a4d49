// The maximum of 1 and 200 as MPI_UINT8_T.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  uint8_t in = 200, inout = 1;
  MPI_Reduce_local(&in, &inout, 1, MPI_UINT8_T, MPI_MAX);
  printf("expected 200, observed %d\n", inout);
  MPI_Finalize();
  return inout != 200;
}
