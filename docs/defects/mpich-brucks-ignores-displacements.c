// The blocks are to be stored in reverse order.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_brucks mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int in = 10 + rank, out[2] = {0}, counts[2] = {1, 1}, displs[2] = {1, 0};
  MPI_Request request;
  MPI_Iallgatherv(&in, 1, MPI_INT, out, counts, displs, MPI_INT, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  const int expected = 11, observed = out[0];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
