// On one process too, the block goes to its displacement.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out = 7, in[2] = {0}, one = 1;
  MPI_Allgatherv(&out, 1, MPI_INT, in, &one, &one, MPI_INT, MPI_COMM_WORLD);
  printf("expected 0 and 7, observed %d and %d\n", in[0], in[1]);
  int wrong = in[0] != 0 || in[1] != 7;
  MPI_Finalize();
  return wrong;
}
