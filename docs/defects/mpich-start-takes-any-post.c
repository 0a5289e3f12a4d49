// Rank 0 starts an epoch on rank 1, which has not posted yet. Rank 2 has, for a later epoch.
// Run: mpiexec -n 3 ./a.out
#include <mpi.h>
#include <stdio.h>

static MPI_Group only(int rank) {
  MPI_Group all, one;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, 1, &rank, &one);
  return one;
}

int main(void) {
  int rank, found, memory = 0, origin = 42;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  for (int target = 1; rank == 0 && target <= 2; ++target) {
    MPI_Win_start(only(target), 0, win);
    MPI_Put(&origin, 1, MPI_INT, target, 0, 1, MPI_INT, win);
    MPI_Win_complete(win);
  }
  for (const double end = MPI_Wtime() + 0.3; rank == 1 && MPI_Wtime() < end;)
    MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  const int before_post = memory;
  if (rank > 0) {
    MPI_Win_post(only(0), 0, win);
    MPI_Win_wait(win);
    printf("rank %d: expected 0 before its post, observed %d\n", rank, before_post);
  }
  MPI_Win_free(&win);
  MPI_Finalize();
  return before_post != 0;
}
