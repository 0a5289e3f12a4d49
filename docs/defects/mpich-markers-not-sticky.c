// The bounds that MPI_Type_create_resized sets are those of a struct that holds the type.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype marked, both;
  MPI_Aint lb, extent;
  MPI_Type_create_resized(MPI_INT, 0, 8, &marked);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 16}, (MPI_Datatype[]){marked, MPI_INT},
                         &both);
  MPI_Type_get_extent(both, &lb, &extent);
  printf("expected an extent of 8, observed %ld\n", (long)extent);
  int wrong = extent != 8;
  MPI_Finalize();
  return wrong;
}
