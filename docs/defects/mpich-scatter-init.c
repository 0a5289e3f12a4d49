// A persistent scatter can be started twice.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int out[2] = {0}, in = 0, wrong = 0;
  MPI_Request request;
  MPI_Scatter_init(out, 1, MPI_INT, &in, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int start = 1; start <= 2; ++start) {
    out[0] = out[1] = start;
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("rank %d: expected %d, observed %d\n", rank, start, in);
    wrong |= in != start;
  }
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
