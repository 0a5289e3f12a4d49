// Only the calls that duplicate pass on a topology.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int one = 1, zero = 0, of_group, of_graph;
  MPI_Comm grid, made;
  MPI_Group group;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &one, &one, 0, &grid);
  MPI_Comm_group(grid, &group);
  MPI_Comm_create_group(grid, group, 0, &made);
  MPI_Topo_test(made, &of_group);
  MPI_Dist_graph_create_adjacent(grid, 1, &zero, &one, 1, &zero, &one, MPI_INFO_NULL, 0, &made);
  MPI_Topo_test(made, &of_graph);
  printf("expected %d and %d, observed %d and %d\n", MPI_UNDEFINED, MPI_DIST_GRAPH, of_group,
         of_graph);
  int wrong = of_group != MPI_UNDEFINED || of_graph != MPI_DIST_GRAPH;
  MPI_Finalize();
  return wrong;
}
