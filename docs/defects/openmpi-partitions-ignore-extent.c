// Each of two partitions is one int, with an extent of two.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static int data[4];
  MPI_Request request;
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
  MPI_Type_commit(&spaced);
  if (rank == 0)
    MPI_Psend_init(data, 2, 2 / 2, spaced, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  if (rank == 1)
    MPI_Precv_init(data, 2, 2 / 2, spaced, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);

  data[2] = rank == 0 ? 7 : 0;
  MPI_Start(&request);
  if (rank == 0) MPI_Pready_range(0, 1, request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("expected 7, observed %d\n", data[2]);
  wrong = data[2] != 7;
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
