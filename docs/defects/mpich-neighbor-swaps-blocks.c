// In a ring of two ranks, what is sent downwards arrives from above.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out[2] = {1, 2}, in[2];
  const int counts[2] = {1, 1}, places[2] = {0, 1};
  MPI_Comm ring;
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
  MPI_Neighbor_alltoallv(out, counts, places, MPI_INT, in, counts, places, MPI_INT, ring);
  printf("expected 2 1, observed %d %d\n", in[0], in[1]);
  MPI_Finalize();
  return in[0] != 2 || in[1] != 1;
}
