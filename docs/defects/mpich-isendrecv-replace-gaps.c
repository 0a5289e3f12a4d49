// A rank that exchanges with itself keeps its data.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int data[4] = {1, -1, 2, -1};
  MPI_Datatype spaced;
  MPI_Type_vector(2, 1, 2, MPI_INT, &spaced);
  MPI_Type_commit(&spaced);
  MPI_Request request;
  MPI_Isendrecv_replace(data, 1, spaced, 0, 0, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("expected 1 and 2, observed %d and %d\n", data[0], data[2]);
  int wrong = data[0] != 1 || data[2] != 2;
  MPI_Finalize();
  return wrong;
}
