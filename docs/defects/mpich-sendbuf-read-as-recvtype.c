// Each rank sends every other int, and receives plain ints.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=recexch_doubling mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype strided;
  MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  int in[3] = {1, -1, 2}, out[4] = {0};
  MPI_Allgather(in, 1, strided, out, 2, MPI_INT, MPI_COMM_WORLD);
  const int expected = 2, observed = out[1];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
