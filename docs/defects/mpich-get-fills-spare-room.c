// MPI_Get of two ints into a buffer of four.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, memory[4] = {1, 2, 3, 4}, got[4] = {0};
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Get(got, 4, MPI_INT, 1 - rank, 0, 2, MPI_INT, win);
  MPI_Win_fence(0, win);
  printf("expected 1 2 0 0, observed %d %d %d %d\n", got[0], got[1], got[2], got[3]);
  MPI_Win_free(&win);
  MPI_Finalize();
  return got[2] != 0 || got[3] != 0;
}
