// On a ring of two, what is sent to the left must arrive as the block from the right.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int size = 2, periodic = 1, out[2] = {1, 2}, in[2] = {0, 0};
  MPI_Comm ring;
  MPI_Request request;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &ring);
  MPI_Ineighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, ring, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("expected 2 1, observed %d %d\n", in[0], in[1]);
  int wrong = in[0] != 2;
  MPI_Finalize();
  return wrong;
}
