// Two blocks that touch have more than 2^31 elements together.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int lengths[2] = {1073741825, 1073741825};
  MPI_Aint places[2] = {0, 8L * 1073741825};
  MPI_Datatype types[2] = {MPI_DOUBLE, MPI_DOUBLE}, type;
  MPI_Type_create_struct(2, lengths, places, types, &type);
  MPI_Aint lb, extent;
  MPI_Type_get_extent(type, &lb, &extent);
  printf("expected a lower bound of 0, observed %ld\n", (long)lb);
  int wrong = lb != 0;
  MPI_Finalize();
  return wrong;
}
