// In external32, an unsigned long takes 4 bytes.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const unsigned char packed[4] = {0x80, 0, 0, 1};
  unsigned long value = 0;
  MPI_Aint position = 0;
  MPI_Unpack_external("external32", packed, 4, &position, &value, 1, MPI_UNSIGNED_LONG);
  printf("expected 80000001, observed %lx\n", value);
  int wrong = value != 0x80000001;
  MPI_Finalize();
  return wrong;
}
