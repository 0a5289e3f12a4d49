// The sender spoils its buffer after each MPI_Wait, as it may.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static int data[160000];
  MPI_Request request;
  if (rank == 0)
    MPI_Psend_init(data, 4, 160000 / 4, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  if (rank == 1)
    MPI_Precv_init(data, 4, 160000 / 4, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);

  for (int start = 1; start <= 20; ++start) {
    MPI_Start(&request);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < 160000; ++i) data[i] = start;
    if (rank == 0) MPI_Pready_range(2, 3, request);
    if (rank == 0) MPI_Pready_range(0, 1, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < 160000; ++i) {
      if (data[i] != start && !wrong++) printf("expected %d, observed %d\n", start, data[i]);
      data[i] = -1;
    }
  }
  wrong = wrong != 0;
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
