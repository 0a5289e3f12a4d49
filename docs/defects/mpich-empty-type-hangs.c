// No ints and one element of an empty type have the same signature.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int data = 0;
  MPI_Datatype empty;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  printf("rank %d: expected to return\n", rank);
  fflush(stdout);
  MPI_Bcast(&data, rank == 1 ? 0 : 1, rank == 1 ? MPI_INT : empty, 1, MPI_COMM_WORLD);
  MPI_Request request;
  MPI_Ibcast(&data, rank == 1 ? 0 : 1, rank == 1 ? MPI_INT : empty, 1, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Gather(&data, 0, MPI_INT, &data + 1, 1, empty, 1, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
