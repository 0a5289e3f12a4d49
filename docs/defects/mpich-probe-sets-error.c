// Only the calls that return several statuses may change MPI_ERROR.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int out = 1, in;
  MPI_Request request;
  MPI_Status status = {.MPI_ERROR = 12345};
  MPI_Isend(&out, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  MPI_Probe(0, 0, MPI_COMM_SELF, &status);
  printf("expected 12345, observed %d\n", status.MPI_ERROR);
  int wrong = status.MPI_ERROR != 12345;
  MPI_Recv(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return wrong;
}
