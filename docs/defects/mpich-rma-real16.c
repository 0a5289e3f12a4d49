// Accumulates 35 values of MPI_REAL16 onto those of the other rank.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  __float128 *target, origin[35];
  MPI_Win win;
  MPI_Win_allocate(sizeof origin, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
  for (int i = 0; i < 35; ++i) target[i] = 2, origin[i] = 3;
  MPI_Win_fence(0, win);
  MPI_Accumulate(origin, 35, MPI_REAL16, 1 - rank, 0, 35, MPI_REAL16, MPI_PROD, win);
  MPI_Win_fence(0, win);
  double product = target[0];
  printf("expected 6, observed %g\n", product);
  MPI_Finalize();
  return product != 6;
}
