// MPI_Put of a rank to itself, alone on its host, in a window whose units differ by rank.
// Run: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, memory[16] = {0}, origin = 42;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int unit = rank == 0 ? 1 : 8;
  MPI_Win_create(memory, sizeof memory, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_fence(0, win);
  const int code = MPI_Put(&origin, 1, MPI_INT, rank, 16 / unit, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  printf("expected code 0 and 42, observed code %d and %d, and %d at the start\n", code, memory[4],
         memory[0]);
  MPI_Win_free(&win);
  MPI_Finalize();
  return memory[4] != 42;
}
