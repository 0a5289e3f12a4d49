// MPI_Ibcast from rank 2.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IBCAST_INTRA_ALGORITHM=tsp_scatterv_ring_allgatherv mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int data[4], observed = 0;
  for (int i = 0; i < 4; ++i) data[i] = rank == 2;
  MPI_Request request;
  MPI_Ibcast(data, 4, MPI_INT, 2, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 4; ++i) observed += data[i];
  const int expected = 4;
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
