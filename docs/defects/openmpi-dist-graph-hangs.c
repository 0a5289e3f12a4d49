// The tags of a communicator move on with each copy that is made of it.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int one = 1;
  for (int copies = 0; copies < 40; ++copies) {
    MPI_Comm parent, made;
    MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    for (int i = 0; i < copies; ++i) {
      MPI_Comm_dup(parent, &made);
      MPI_Comm_free(&made);
    }
    MPI_Dist_graph_create(parent, 1, &rank, &one, &rank, &one, MPI_INFO_NULL, 0, &made);
    MPI_Comm_free(&made);
    MPI_Comm_free(&parent);
  }
  printf("rank %d is through\n", rank);
  MPI_Finalize();
  return 0;
}
