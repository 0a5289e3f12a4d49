// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int keyval, found, me, weight = 1;
  void* value;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, &keyval);

  MPI_Comm comm;
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &me, &weight, 1, &me, &weight, MPI_INFO_NULL, 0,
                                 &comm);
  MPI_Comm_get_attr(comm, keyval, &value, &found);
  printf("expected flag 0, observed %d\n", found);
  MPI_Finalize();
  return found;
}
