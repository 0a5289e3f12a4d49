// MPI_Win_flush_all after an MPI_Get, in an epoch of MPI_Win_lock.
// Run: mpiexec -n 2 ./a.out
// Run for ompi-flush-all-skips-locks-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, *memory, got = 0;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Alloc_mem(sizeof(int), MPI_INFO_NULL, &memory);
  *memory = 42;
  MPI_Win_create(memory, sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, win);
  MPI_Get(&got, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);
  MPI_Win_flush_all(win);
  const int after_flush = got;
  MPI_Win_unlock(1 - rank, win);
  printf("expected 42, observed %d after the flush and %d after the unlock\n", after_flush, got);
  MPI_Win_free(&win);
  MPI_Finalize();
  return after_flush != 42;
}
