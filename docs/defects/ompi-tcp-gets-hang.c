// Each rank locks itself and its neighbours, and gets from them. Across hosts.
// Run: mpiexec -n 4 --host a:2,b:2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, memory[1] = {0}, got[3];
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  const int targets[3] = {rank, (rank + 1) % 4, (rank + 3) % 4};
  for (int round = 0; round < 100; ++round) {
    for (int i = 0; i < 3; ++i) MPI_Win_lock(MPI_LOCK_SHARED, targets[i], 0, win);
    for (int i = 0; i < 3; ++i) MPI_Get(&got[i], 1, MPI_INT, targets[i], 0, 1, MPI_INT, win);
    for (int i = 0; i < 3; ++i) MPI_Win_unlock(targets[i], win);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Win_free(&win);
  puts("done");
  MPI_Finalize();
}
