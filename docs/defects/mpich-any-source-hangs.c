// A receive from any source takes a message that is already there. With the argument "graph",
// MPI_Dist_graph_create returns.
// Run: mpiexec -n 2 --host a,b ./a.out
// Run for mpich-dist-graph-any-source: mpiexec -n 2 --host a,b ./a.out graph
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  alarm(10);
  int rank, one = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  if (argc > 1) {
    int other = 1 - rank;
    MPI_Comm graph;
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &one, &other, &one, MPI_INFO_NULL, 0, &graph);
  } else if (rank == 1) {
    MPI_Send(&one, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  } else {
    MPI_Probe(1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&one, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  printf("rank %d is done\n", rank);
  MPI_Finalize();
  return 0;
}
