// Where no request is active, MPI_Testany gives an empty status.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int in, index, flag;
  MPI_Request request;
  MPI_Status status = {.MPI_TAG = 12345};
  MPI_Recv_init(&in, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, &request);
  MPI_Testany(1, &request, &index, &flag, &status);
  printf("expected tag %d, observed %d\n", MPI_ANY_TAG, status.MPI_TAG);
  int wrong = status.MPI_TAG != MPI_ANY_TAG;
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
