// A block of length 0 adds nothing to the type map, and so no alignment.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype type;
  MPI_Aint lb, extent;
  MPI_Type_create_struct(2, (int[]){0, 1}, (MPI_Aint[]){0, 0},
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &type);
  MPI_Type_get_extent(type, &lb, &extent);
  printf("expected an extent of 1, observed %ld\n", (long)extent);
  int wrong = extent != 1;
  MPI_Finalize();
  return wrong;
}
