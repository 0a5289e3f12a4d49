// Of two edges between the same ranks, the first block that is sent is the first that is received.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const int peers[2] = {1 - rank, 1 - rank}, weights[2] = {1, 1};
  int out[2] = {1, 2}, in[2];
  MPI_Comm graph;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, peers, weights, 2, peers, weights,
                                 MPI_INFO_NULL, 0, &graph);
  MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, graph);
  printf("expected 1 and 2, observed %d and %d\n", in[0], in[1]);
  int wrong = in[0] != 1 || in[1] != 2;
  MPI_Finalize();
  return wrong;
}
