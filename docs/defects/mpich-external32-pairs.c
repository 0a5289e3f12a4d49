// In external32, a double and an int take 12 bytes.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Aint size;
  MPI_Pack_external_size("external32", 1, MPI_DOUBLE_INT, &size);
  printf("expected 12, observed %ld\n", (long)size);
  int wrong = size != 12;
  MPI_Finalize();
  return wrong;
}
