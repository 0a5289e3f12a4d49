// The root is the last of the larger group, so the group that receives has no rank of its number.
// Run: mpiexec -n 7 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int smaller = size / 2, receives = rank < smaller;
  MPI_Comm half, inter;
  MPI_Comm_split(MPI_COMM_WORLD, receives, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, receives ? smaller : 0, 0, &inter);
  const int root = receives ? size - smaller - 1 : rank == size - 1 ? MPI_ROOT : MPI_PROC_NULL;
  int data = receives ? 0 : 7;
  MPI_Request request;
  MPI_Ibcast(&data, 1, MPI_INT, root, inter, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (receives) printf("expected 7, observed %d\n", data);
  MPI_Finalize();
  return data != 7;
}
