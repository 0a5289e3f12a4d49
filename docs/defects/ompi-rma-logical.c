// Accumulates the logical or of 0 and 1.
// Run: mpiexec -n 2 ./a.out
// Run for ompi-rma-logical-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int target = 0, origin = 1;
  MPI_Win win;
  MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Accumulate(&origin, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, MPI_LOR, win);
  MPI_Win_fence(0, win);
  printf("expected 1, observed %d\n", target);
  MPI_Win_free(&win);
  MPI_Finalize();
  return target != 1;
}
