// MPI_Allgather in place, with a sendcount of 0.
// Run: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_allgather_algorithm=sparbit mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int data[2] = {0};
  data[rank] = 1;
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, 1, MPI_INT, MPI_COMM_WORLD);
  const int expected = 2, observed = data[0] + data[1];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
