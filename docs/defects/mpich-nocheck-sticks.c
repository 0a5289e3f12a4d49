// A lock with MPI_MODE_NOCHECK, and then two without it.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int* memory;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  for (int i = 0; i < 3; ++i) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, i == 0 ? MPI_MODE_NOCHECK : 0, win);
    MPI_Win_unlock(0, win);
  }
  MPI_Win_free(&win);
  puts("done");
  MPI_Finalize();
}
