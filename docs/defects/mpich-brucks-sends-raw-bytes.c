// Both ranks receive two ints in the room of three, with the gap in different places.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM=k_brucks mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int places[2] = {0, rank + 1}, in[4] = {1, 2, 1, 2}, out[6] = {0};
  MPI_Datatype two, type;
  MPI_Type_create_indexed_block(2, 1, places, MPI_INT, &two);
  MPI_Type_create_resized(two, 0, 12, &type);
  MPI_Type_commit(&type);
  MPI_Alltoall(in, 2, MPI_INT, out, 1, type, MPI_COMM_WORLD);
  const int expected = 2, observed = out[3 * (1 - rank) + places[1]];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
