// Accumulates one MPI_SHORT_INT with MPI_MINLOC.
// Run: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct {
    short value;
    int index;
  } target = {5, 0}, origin = {1, 2};
  MPI_Win win;
  MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Accumulate(&origin, 1, MPI_SHORT_INT, 1 - rank, 0, 1, MPI_SHORT_INT, MPI_MINLOC, win);
  MPI_Win_fence(0, win);
  printf("expected (1, 2), observed (%d, %d)\n", target.value, target.index);
  MPI_Win_free(&win);
  MPI_Finalize();
  return target.index != 2;
}
