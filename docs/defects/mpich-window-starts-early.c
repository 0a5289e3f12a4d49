// MPI_Put into a window that starts 4 bytes past a multiple of 16.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  _Alignas(16) int memory[8] = {0};
  int rank, origin = 42;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(&memory[1], 4 * sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Put(&origin, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  printf("expected 0 42, observed %d %d\n", memory[0], memory[1]);
  MPI_Win_free(&win);
  MPI_Finalize();
  return memory[1] != 42;
}
