// Accumulates 5 + -1 as MPI_INTEGER16.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  __int128 *target, origin = -1;
  MPI_Win win;
  MPI_Win_allocate(sizeof *target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
  *target = 5;
  MPI_Win_fence(0, win);
  MPI_Accumulate(&origin, 1, MPI_INTEGER16, 1 - rank, 0, 1, MPI_INTEGER16, MPI_SUM, win);
  MPI_Win_fence(0, win);
  printf("expected 4, observed %Lg\n", (long double)*target);
  int wrong = *target != 4;
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
