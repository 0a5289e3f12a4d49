// The status of a receive from MPI_PROC_NULL has that source.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int in;
  MPI_Request request;
  MPI_Status status;
  MPI_Irecv(&in, 1, MPI_INT, MPI_PROC_NULL, 7, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, &status);
  printf("expected source %d, observed %d\n", MPI_PROC_NULL, status.MPI_SOURCE);
  int wrong = status.MPI_SOURCE != MPI_PROC_NULL;
  MPI_Finalize();
  return wrong;
}
