// In a periodic dimension of one rank, what is sent downwards arrives from above.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out[4] = {1, 2, 3, 4}, in[4];
  const int counts[4] = {1, 1, 1, 1}, places[4] = {0, 1, 2, 3};
  MPI_Comm torus;
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){1, 1}, (int[]){1, 1}, 0, &torus);
  MPI_Neighbor_alltoallv(out, counts, places, MPI_INT, in, counts, places, MPI_INT, torus);
  printf("expected 2 1 4 3, observed %d %d %d %d\n", in[0], in[1], in[2], in[3]);
  int wrong = in[0] != 2 || in[1] != 1 || in[2] != 4 || in[3] != 3;
  MPI_Finalize();
  return wrong;
}
