// In external32, an int and a short take 6 bytes.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype type;
  MPI_Aint size;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_INT, MPI_SHORT},
                         &type);
  MPI_Type_commit(&type);
  MPI_Pack_external_size("external32", 1, type, &size);
  printf("expected 6, observed %ld\n", (long)size);
  int wrong = size != 6;
  MPI_Finalize();
  return wrong;
}
