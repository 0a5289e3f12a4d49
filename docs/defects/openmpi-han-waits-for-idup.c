// A communicator may be used while it is being duplicated.
// Run: mpiexec -n 4 --host a:2,b:2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm parent, made[4];
  MPI_Request requests[4];
  int all[4];
  MPI_Comm_dup(MPI_COMM_WORLD, &parent);
  for (int i = 0; i < 4; ++i) MPI_Comm_idup(parent, &made[i], &requests[i]);
  printf("rank %d: expected to return\n", rank);
  fflush(stdout);
  MPI_Allgather(&rank, 1, MPI_INT, all, 1, MPI_INT, parent);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
  return 0;
}
