// Accumulates the sum of two MPI_C_FLOAT_COMPLEX.
// Run: mpiexec -n 2 ./a.out
#include <complex.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  float complex target = 1 + 2 * I, origin = 3 + 4 * I;
  MPI_Win win;
  MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Accumulate(&origin, 1, MPI_C_FLOAT_COMPLEX, 1 - rank, 0, 1, MPI_C_FLOAT_COMPLEX, MPI_SUM,
                 win);
  MPI_Win_fence(0, win);
  printf("expected (4, 6), observed (%g, %g)\n", crealf(target), cimagf(target));
  MPI_Win_free(&win);
  MPI_Finalize();
  return target != 4 + 6 * I;
}
