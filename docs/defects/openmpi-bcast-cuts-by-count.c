// The root sends 6 ints, which the other rank receives as 3 pairs.
// Run: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_bcast_algorithm=scatter_allgather mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  int data[6], observed = 0;
  for (int i = 0; i < 6; ++i) data[i] = rank == 0;
  MPI_Bcast(data, rank == 0 ? 6 : 3, rank == 0 ? MPI_INT : pair, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 6; ++i) observed += data[i];
  const int expected = 6;
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
