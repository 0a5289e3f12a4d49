// MPI_2INT is as if made of two ints, so a message may end between them.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out[3] = {1, 2, 3}, in[6] = {0};
  MPI_Datatype spaced;
  MPI_Type_vector(2, 1, 2, MPI_2INT, &spaced);
  MPI_Type_commit(&spaced);
  MPI_Sendrecv(out, 3, MPI_INT, 0, 0, in, 1, spaced, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  printf("expected 3, observed %d\n", in[4]);
  int wrong = in[4] != 3;
  MPI_Finalize();
  return wrong;
}
