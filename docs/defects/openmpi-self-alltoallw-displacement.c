// The displacements of MPI_Alltoallw are in bytes.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out[8] = {0, 1, 2, 3, 4, 5, 6, 7}, in[8] = {0}, one = 1, from = sizeof(int), to = 0;
  MPI_Datatype type = MPI_INT;
  MPI_Alltoallw(out, &one, &from, &type, in, &one, &to, &type, MPI_COMM_SELF);
  printf("expected 1, observed %d\n", in[0]);
  int wrong = in[0] != 1;
  MPI_Finalize();
  return wrong;
}
