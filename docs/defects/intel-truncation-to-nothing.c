// One int does not fit a receive of none.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int data = 1, code = MPI_ERR_TRUNCATE;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Request request;
  if (rank == 1) MPI_Irecv(&data, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) MPI_Send(&data, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) {
    code = MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("expected an error, observed code %d\n", code);
  }
  int wrong = code == MPI_SUCCESS;
  MPI_Finalize();
  return wrong;
}
