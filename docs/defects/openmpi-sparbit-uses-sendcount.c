// Each rank sends one pair, and receives two ints from each.
// Run: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_allgather_algorithm=sparbit mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  int in[2] = {1, 1}, out[4] = {0};
  MPI_Allgather(in, 1, pair, out, 2, MPI_INT, MPI_COMM_WORLD);
  const int expected = 4, observed = out[0] + out[1] + out[2] + out[3];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
