// A receive with wildcards has no bearing on a collective.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int message, out = 7, in = 0;
  MPI_Request pending, request;
  MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
  MPI_Alltoall_init(&out, 1, MPI_INT, &in, 1, MPI_INT, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int start = 1; start <= 3; ++start) {
    printf("start %d: expected to complete\n", start);
    fflush(stdout);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  puts("all have completed");
  fflush(stdout);
  MPI_Send(&out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  MPI_Finalize();
  return 0;
}
