// A receive with wildcards has no bearing on a collective.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int message, block = 7;
  MPI_Request pending;
  MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
  puts("MPI_Alltoall is expected to return");
  fflush(stdout);
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, &block, 1, MPI_INT, MPI_COMM_WORLD);
  puts("it has returned");
  fflush(stdout);
  MPI_Send(&block, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
