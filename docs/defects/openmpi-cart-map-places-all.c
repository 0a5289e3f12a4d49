// A grid of one has a place for only one of them.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int one = 1, mapped, placed, wrong;
  MPI_Cart_map(MPI_COMM_WORLD, 1, &one, &one, &mapped);
  mapped = mapped != MPI_UNDEFINED;
  MPI_Allreduce(&mapped, &placed, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("ranks with a place: expected 1, observed %d\n", placed);
  wrong = placed != 1;
  MPI_Finalize();
  return wrong;
}
