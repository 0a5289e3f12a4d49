// Each start of a persistent allgather delivers all blocks.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out = 0, in[2] = {0}, wrong = 0;
  MPI_Request request;
  MPI_Allgather_init(&out, 1, MPI_INT, in, 1, MPI_INT, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int start = 1; start <= 2; ++start) {
    out = start;
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("expected %d twice, observed %d and %d\n", start, in[0], in[1]);
    wrong |= in[0] != start || in[1] != start;
  }
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
