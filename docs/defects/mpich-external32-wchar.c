// In external32, a wchar_t takes 2 bytes, the higher one first.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <wchar.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  wchar_t letter = 0x7150;
  unsigned char packed[8] = {0};
  MPI_Aint position = 0;
  MPI_Pack_external("external32", &letter, 1, MPI_WCHAR, packed, 8, &position);
  printf("expected 71 50, observed %02x %02x\n", packed[0], packed[1]);
  int wrong = packed[0] != 0x71 || packed[1] != 0x50;
  MPI_Finalize();
  return wrong;
}
