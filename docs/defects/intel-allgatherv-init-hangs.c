// Only the first and the last rank have a block.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { kCount = 307201 };
  static char out[kCount], in[2 * kCount];
  const int counts[4] = {kCount, 0, 0, kCount}, places[4] = {0, kCount, kCount, kCount};
  MPI_Request request;
  MPI_Allgatherv_init(out, counts[rank], MPI_BYTE, in, counts, places, MPI_BYTE, MPI_COMM_WORLD,
                      MPI_INFO_NULL, &request);
  for (int start = 1; start <= 50; ++start) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("rank %d has completed start %d of 50\n", rank, start);
    fflush(stdout);
  }
  MPI_Request_free(&request);
  MPI_Finalize();
  return 0;
}
