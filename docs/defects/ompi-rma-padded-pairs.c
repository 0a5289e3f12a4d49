// Replaces 8 elements of MPI_DOUBLE_INT, which has size 12 and extent 16.
// Run: mpiexec -n 2 ./a.out
// Run for ompi-rma-padded-pairs-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct {
    double value;
    int index;
  } target[8] = {{0, 0}}, origin[8] = {[7] = {1, 2}};
  MPI_Win win;
  MPI_Win_create(target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Accumulate(origin, 8, MPI_DOUBLE_INT, 1 - rank, 0, 8, MPI_DOUBLE_INT, MPI_REPLACE, win);
  MPI_Win_fence(0, win);
  printf("expected (1, 2), observed (%g, %d)\n", target[7].value, target[7].index);
  MPI_Win_free(&win);
  MPI_Finalize();
  return target[7].index != 2;
}
