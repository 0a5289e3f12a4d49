// The minimum of two values of a datatype from MPI_Type_create_f90_integer.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype type;
  MPI_Type_create_f90_integer(9, &type);
  int in[2] = {1, 2}, inout[2] = {2, 1};
  MPI_Reduce_local(in, inout, 2, type, MPI_MIN);
  printf("expected 1 1, observed %d %d\n", inout[0], inout[1]);
  MPI_Finalize();
  return inout[0] != 1 || inout[1] != 1;
}
