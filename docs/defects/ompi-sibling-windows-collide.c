// The two halves of a split each make windows at the same time, and put into them.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, wrong = 0;
  MPI_Comm half;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  for (int i = 0; i < 100; ++i) {
    int memory = -1;
    MPI_Win win;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, half, &win);
    MPI_Win_fence(0, win);
    MPI_Put(&rank, 1, MPI_INT, 1 - rank / 2, 0, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    wrong += memory != (rank ^ 2);
    MPI_Win_free(&win);
  }
  printf("%d of 100 puts went wrong\n", wrong);
  MPI_Finalize();
  return wrong != 0;
}
