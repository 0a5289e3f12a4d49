// On x86-64. In external32, -2.5 as a long double is c0 00 40, and then zeros.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  static long double value = -2.5L;
  unsigned char packed[16];
  MPI_Aint position = 0;
  MPI_Pack_external("external32", &value, 1, MPI_LONG_DOUBLE, packed, 16, &position);
  printf("expected c0 00 40, observed %02x %02x %02x\n", packed[0], packed[1], packed[2]);
  int wrong = packed[0] != 0xc0 || packed[2] != 0x40;
  MPI_Finalize();
  return wrong;
}
