// MPI_Igather on one process.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IGATHER_INTRA_ALGORITHM=tsp_tree mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int expected = 7, observed = 0;
  MPI_Request request;
  MPI_Igather(&expected, 1, MPI_INT, &observed, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
