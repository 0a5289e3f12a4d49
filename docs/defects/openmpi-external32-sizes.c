// In external32 a long has 4 bytes, and a wchar_t has 2.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Aint of_long, of_wchar;
  MPI_Pack_external_size("external32", 1, MPI_LONG, &of_long);
  MPI_Pack_external_size("external32", 1, MPI_WCHAR, &of_wchar);
  printf("expected 4 and 2, observed %ld and %ld\n", (long)of_long, (long)of_wchar);
  int wrong = of_long != 4 || of_wchar != 2;
  MPI_Finalize();
  return wrong;
}
