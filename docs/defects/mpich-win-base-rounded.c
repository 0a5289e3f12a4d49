// MPI_WIN_BASE of a window from MPI_Win_allocate whose parts have 24 bytes.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  void* base;
  void* reported;
  int found;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Win_allocate(24, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
  MPI_Win_get_attr(win, MPI_WIN_BASE, &reported, &found);
  printf("allocated %p, MPI_WIN_BASE %p\n", base, reported);
  MPI_Win_free(&win);
  MPI_Finalize();
  return reported != base;
}
