// Packing a pair in external32 must return. Its size, which should be 8, is another defect.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int pair[2] = {1, 2};
  unsigned char packed[16];
  MPI_Aint position = 0;
  MPI_Pack_external("external32", pair, 1, MPI_2INT, packed, 16, &position);
  printf("it packed %ld bytes\n", (long)position);
  MPI_Finalize();
  return 0;
}
