// Of a 2 x 8 array, this process gets row 0 of columns 3 to 5: bytes 6, 8 and 10.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  char array[16], packed[16] = {0};
  for (int i = 0; i < 16; ++i) array[i] = i;
  MPI_Datatype part;
  MPI_Type_create_darray(
      6, 1, 2, (int[]){2, 8}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
      (int[]){MPI_DISTRIBUTE_DFLT_DARG, 3}, (int[]){2, 3}, MPI_ORDER_FORTRAN, MPI_CHAR, &part);
  MPI_Type_commit(&part);
  MPI_Sendrecv(array, 1, part, 0, 0, packed, 3, MPI_CHAR, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  printf("expected 6 8 10, observed %d %d %d\n", packed[0], packed[1], packed[2]);
  int wrong = packed[0] != 6 || packed[1] != 8 || packed[2] != 10;
  MPI_Finalize();
  return wrong;
}
