// In external32, the highest byte of a number comes first.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  struct {
    short small;
    int large;
  } record = {0x0102, 0x03040506};
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_SHORT, MPI_INT},
                         &type);
  MPI_Type_commit(&type);
  unsigned char packed[16];
  MPI_Aint position = 0;
  MPI_Pack_external("external32", &record, 1, type, packed, 16, &position);
  printf("expected 01 02 03, observed %02x %02x %02x\n", packed[0], packed[1], packed[2]);
  int wrong = packed[0] != 1 || packed[1] != 2 || packed[2] != 3;
  MPI_Finalize();
  return wrong;
}
