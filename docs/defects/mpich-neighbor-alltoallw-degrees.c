// Rank 0 only sends, and rank 1 only receives.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int peer = 1 - rank, one = 1, out = 7, in = 0;
  MPI_Aint place = 0;
  MPI_Datatype type = MPI_INT;
  MPI_Comm graph;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank, &peer, &one, 1 - rank, &peer, &one,
                                 MPI_INFO_NULL, 0, &graph);
  MPI_Neighbor_alltoallw(&out, &one, &place, &type, &in, &one, &place, &type, graph);
  if (rank == 1) printf("expected 7, observed %d\n", in);
  int wrong = rank == 1 && in != 7;
  MPI_Finalize();
  return wrong;
}
