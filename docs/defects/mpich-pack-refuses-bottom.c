// MPI_BOTTOM may be the buffer of a datatype of absolute addresses.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int value = 7, one = 1, position = 0;
  char packed[64];
  MPI_Aint address;
  MPI_Datatype there;
  MPI_Get_address(&value, &address);
  MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &there);
  MPI_Type_commit(&there);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int code = MPI_Pack(MPI_BOTTOM, 1, there, packed, 64, &position, MPI_COMM_WORLD);
  printf("expected code 0, observed %d\n", code);
  int wrong = code != MPI_SUCCESS;
  MPI_Finalize();
  return wrong;
}
