// On x86-64: 2 times 3 as MPI_REAL16, which is IEEE binary128 in gfortran.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  __float128 in = 2, inout = 3;
  MPI_Reduce_local(&in, &inout, 1, MPI_REAL16, MPI_PROD);
  printf("expected 6, observed %g\n", (double)inout);
  MPI_Finalize();
  return inout != 6;
}
