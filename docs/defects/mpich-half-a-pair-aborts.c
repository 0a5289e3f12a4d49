// MPI_2INT is as if made of two ints, so a message may end between them.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out = 7, in[2] = {0};
  MPI_Sendrecv(&out, 1, MPI_INT, 0, 0, in, 1, MPI_2INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  printf("expected 7, observed %d\n", in[0]);
  int wrong = in[0] != 7;
  MPI_Finalize();
  return wrong;
}
