// The first rank of one group leaves, and the others must still reach each other.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm side, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);

  MPI_Comm part;
  MPI_Comm_split(inter, rank == 2 ? MPI_UNDEFINED : 0, 0, &part);
  printf("rank %d: expected to return\n", rank);
  fflush(stdout);
  if (part != MPI_COMM_NULL) MPI_Barrier(part);
  MPI_Finalize();
  return 0;
}
