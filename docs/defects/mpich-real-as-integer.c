// Adds two values of MPI_REAL.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  float in = 1, inout = 2;
  MPI_Reduce_local(&in, &inout, 1, MPI_REAL, MPI_SUM);
  printf("expected 3, observed %g\n", inout);
  MPI_Finalize();
  return inout != 3;
}
