// In place, each block has a datatype of its own.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int data[4] = {10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3};
  MPI_Datatype two;
  MPI_Type_contiguous(2, MPI_INT, &two);
  MPI_Type_commit(&two);
  const int counts[2] = {2, 1}, places[2] = {0, 8};
  const MPI_Datatype types[2] = {MPI_INT, two};
  MPI_Request request;
  MPI_Ialltoallw(MPI_IN_PLACE, NULL, NULL, NULL, data, counts, places, types, MPI_COMM_WORLD,
                 &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int right = rank == 0 ? 11 : 3, found = data[rank == 0 ? 3 : 1];
  printf("rank %d: expected %d, observed %d\n", rank, right, found);
  int wrong = found != right;
  MPI_Finalize();
  return wrong;
}
