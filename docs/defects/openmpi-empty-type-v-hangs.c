// No ints and one element of an empty type have the same signature.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int mine = 0, all = 0, counts[2] = {1, 1}, places[2] = {0, 1};
  MPI_Datatype empty;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  printf("rank %d: expected to return\n", rank);
  fflush(stdout);
  MPI_Gatherv(&mine, 0, MPI_INT, &all, counts, places, empty, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
