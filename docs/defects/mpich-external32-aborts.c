// In external32, two ints take 8 bytes.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int pair[2] = {1, 2};
  unsigned char packed[16];
  MPI_Aint position = 0;
  MPI_Pack_external("external32", pair, 1, MPI_2INT, packed, 16, &position);
  printf("expected 8, observed %ld\n", (long)position);
  int wrong = position != 8;
  MPI_Finalize();
  return wrong;
}
