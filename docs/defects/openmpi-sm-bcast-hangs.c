// 8196 bytes are one fragment and a part of an element. A later broadcast never ends.
// Run: OMPI_MCA_coll_sm_priority=100 mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static struct {
    double value;
    int index;
  } pairs[683];
  int lengths[2] = {1, 1};
  MPI_Aint places[2] = {8, 0};
  MPI_Datatype members[2] = {MPI_DOUBLE, MPI_INT}, swapped;
  MPI_Type_create_struct(2, lengths, places, members, &swapped);
  MPI_Type_commit(&swapped);
  MPI_Bcast(pairs, 683, rank == 0 ? MPI_DOUBLE_INT : swapped, 0, MPI_COMM_WORLD);
  int expected = 7, observed = rank == 0 ? 7 : 0;
  for (int i = 0; i < 4; ++i) MPI_Bcast(&observed, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
