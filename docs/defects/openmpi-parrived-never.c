// Six partitions are received as two, and then two as six.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static int data[12];
  for (int sent = 6; sent > 0; sent -= 4) {
    int parts = rank == 0 ? sent : 8 - sent;
    MPI_Request request;
    if (rank == 0)
      MPI_Psend_init(data, parts, 12 / parts, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &request);
    if (rank == 1)
      MPI_Precv_init(data, parts, 12 / parts, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &request);
    MPI_Start(&request);
    if (rank == 0) MPI_Pready_range(0, parts - 1, request);
    for (int part = 0; rank == 1 && part < parts; ++part) {
      int flag = 0;
      for (double end = MPI_Wtime() + 0.5; !flag && MPI_Wtime() < end;)
        MPI_Parrived(request, part, &flag);
      printf("partition %d of %d: expected to arrive, observed %d\n", part, parts, flag);
      wrong |= !flag;
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
  }
  MPI_Finalize();
  return wrong;
}
