// A persistent reduce-scatter on one process.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IREDUCE_SCATTER_BLOCK_INTRA_ALGORITHM=tsp_recexch mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int expected = 7, observed = 0;
  MPI_Request request;
  MPI_Reduce_scatter_block_init(&expected, &observed, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                                MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
