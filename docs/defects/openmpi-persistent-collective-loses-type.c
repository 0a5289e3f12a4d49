// The request must keep its datatype alive.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int data[8] = {0, 0, rank == 0 ? 7 : 0};
  MPI_Datatype type, next;
  MPI_Request request;
  MPI_Type_vector(2, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Bcast_init(data, 1, type, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  MPI_Type_free(&type);
  MPI_Type_vector(2, 1, 3, MPI_INT, &next);
  MPI_Type_commit(&next);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("expected 7, observed %d\n", data[2]);
  wrong = data[2] != 7;
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
