// A message of a datatype without data is empty, and arrives.
// Run: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, unused = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Datatype empty;
  MPI_Type_vector(5, 0, 1, MPI_SHORT_INT, &empty);
  MPI_Type_commit(&empty);
  if (rank == 1) MPI_Send(&unused, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(&unused, 1, empty, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("rank %d is done\n", rank);
  MPI_Type_free(&empty);
  MPI_Finalize();
  return 0;
}
