// MPI_Request_get_status leaves a request as it is, however often it is asked.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out = 1, in, flag = 0;
  MPI_Request request;
  MPI_Status again, waited;
  MPI_Recv_init(&in, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, &request);
  MPI_Start(&request);
  MPI_Send(&out, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
  while (!flag) MPI_Request_get_status(request, &flag, &again);
  MPI_Request_get_status(request, &flag, &again);
  MPI_Wait(&request, &waited);
  printf("expected tag 7 twice, observed %d and %d\n", again.MPI_TAG, waited.MPI_TAG);
  int wrong = again.MPI_TAG != 7 || waited.MPI_TAG != 7;
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
