// After MPI_Comm_disconnect, rank 0 reuses the buffer of a send whose request it has freed.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char data[160000];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, is_wrong = 0;
  MPI_Comm comm;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  if (rank == 0) {
    MPI_Request request;
    memset(data, 1, sizeof data);
    MPI_Isend(data, sizeof data, MPI_CHAR, 1, 0, comm, &request);
    MPI_Request_free(&request);
  } else {
    usleep(100000);
    MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, comm, MPI_STATUS_IGNORE);
    printf("expected 1, observed %d\n", data[sizeof data - 1]);
    is_wrong = data[sizeof data - 1] != 1;
  }
  MPI_Comm_disconnect(&comm);
  memset(data, 0, sizeof data);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return is_wrong;
}
