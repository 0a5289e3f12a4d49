// A grid or a graph of one has a place for only one of them.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int one = 1, zero = 0, mapped[2], placed[2];
  MPI_Cart_map(MPI_COMM_WORLD, 1, &one, &one, &mapped[0]);
  MPI_Graph_map(MPI_COMM_WORLD, 1, &one, &zero, &mapped[1]);
  for (int i = 0; i < 2; i++) mapped[i] = mapped[i] != MPI_UNDEFINED;
  MPI_Allreduce(mapped, placed, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("ranks with a place: expected 1 and 1, observed %d and %d\n", placed[0], placed[1]);
  MPI_Finalize();
  return placed[0] != 1 || placed[1] != 1;
}
