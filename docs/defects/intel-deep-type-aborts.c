// A datatype that is nested twenty constructors deep.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype type = MPI_INT;
  for (int depth = 0; depth < 20; ++depth) {
    if (depth % 5 == 0)
      MPI_Type_vector(2, 1, 2, type, &type);
    else
      MPI_Type_contiguous(1, type, &type);
  }
  MPI_Type_commit(&type);
  static int data[1024], packed[1024];
  int position = 0;
  MPI_Pack(data, 3, type, packed, sizeof packed, &position, MPI_COMM_SELF);
  printf("expected 192, observed %d\n", position);
  int wrong = position != 192;
  MPI_Finalize();
  return wrong;
}
