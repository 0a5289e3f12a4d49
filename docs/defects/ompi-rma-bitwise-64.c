// Accumulates the bitwise or of 1 and 2 as MPI_LONG.
// Run: mpiexec -n 2 ./a.out
// Run for ompi-rma-bitwise-64-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long target = 1, origin = 2;
  MPI_Win win;
  MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Accumulate(&origin, 1, MPI_LONG, 1 - rank, 0, 1, MPI_LONG, MPI_BOR, win);
  MPI_Win_fence(0, win);
  printf("expected 3, observed %ld\n", target);
  MPI_Win_free(&win);
  MPI_Finalize();
  return target != 3;
}
