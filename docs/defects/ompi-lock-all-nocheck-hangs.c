// An epoch of MPI_Win_lock_all with MPI_MODE_NOCHECK across hosts, and then an exclusive lock.
// Run: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, *memory, origin = 42;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  MPI_Put(&origin, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);
  MPI_Win_unlock_all(win);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
  *memory = 0;
  MPI_Win_unlock(rank, win);
  MPI_Win_free(&win);
  puts("done");
  MPI_Finalize();
}
