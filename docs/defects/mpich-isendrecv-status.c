// The status of a send-receive is that of its receive.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out[3] = {1, 2, 3}, in[3], count;
  MPI_Request request;
  MPI_Status status = {0};
  MPI_Isendrecv(out, 3, MPI_INT, 0, 7, in, 3, MPI_INT, 0, 7, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  printf("expected tag 7 and count 3, observed %d and %d\n", status.MPI_TAG, count);
  int wrong = status.MPI_TAG != 7 || count != 3;
  MPI_Finalize();
  return wrong;
}
