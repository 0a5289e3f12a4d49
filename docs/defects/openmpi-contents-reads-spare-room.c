// The array has room for one datatype more than is needed.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int count;
  MPI_Aint unused;
  MPI_Datatype type, olds[2] = {0};
  MPI_Type_contiguous(2, MPI_INT, &type);
  printf("expected to return\n");
  fflush(stdout);
  MPI_Type_get_contents(type, 1, 0, 2, &count, &unused, olds);
  int wrong = count != 2;
  MPI_Finalize();
  return wrong;
}
