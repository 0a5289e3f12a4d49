// MPI_Compare_and_swap of one long.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long *target, origin = 2, compared = 1, result = 0;
  MPI_Win win;
  MPI_Win_allocate(sizeof *target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
  *target = 1;
  MPI_Win_fence(0, win);
  MPI_Compare_and_swap(&origin, &compared, &result, MPI_LONG, 1 - rank, 0, win);
  MPI_Win_fence(0, win);
  printf("expected 1, observed %ld\n", result);
  MPI_Win_free(&win);
  MPI_Finalize();
  return result != 1;
}
