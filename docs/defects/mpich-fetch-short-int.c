// Fetches one MPI_SHORT_INT, which has size 6 and extent 8.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct pair {
    short value;
    int index;
  } *target, result = {0, 0};
  MPI_Win win;
  MPI_Win_allocate(sizeof *target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
  *target = (struct pair){1, 100000};
  MPI_Win_fence(0, win);
  MPI_Fetch_and_op(NULL, &result, MPI_SHORT_INT, 1 - rank, 0, MPI_NO_OP, win);
  MPI_Win_fence(0, win);
  printf("expected (1, 100000), observed (%d, %d)\n", result.value, result.index);
  MPI_Win_free(&win);
  MPI_Finalize();
  return result.index != 100000;
}
