// Accumulates the minimum of 4000000000 and 1 as MPI_UNSIGNED.
// Run: mpiexec -n 2 ./a.out
// Run for ompi-rma-unsigned-signed-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  unsigned target = 4000000000U, origin = 1;
  MPI_Win win;
  MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Accumulate(&origin, 1, MPI_UNSIGNED, 1 - rank, 0, 1, MPI_UNSIGNED, MPI_MIN, win);
  MPI_Win_fence(0, win);
  printf("expected 1, observed %u\n", target);
  MPI_Win_free(&win);
  MPI_Finalize();
  return target != 1;
}
