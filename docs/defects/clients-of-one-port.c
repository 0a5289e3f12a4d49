// The other ranks connect to rank 0's port, at once or in turn.
// Run for openmpi-clients-at-once-hang: mpiexec -n 4 ./a.out at-once
// Run for openmpi-port-serves-once: mpiexec -n 4 ./a.out in-turn
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  char port[MPI_MAX_PORT_NAME];
  if (rank == 0) MPI_Open_port(MPI_INFO_NULL, port);
  MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
  for (int turn = 0; turn < 5 * (size - 1); ++turn) {
    const int client = 1 + turn % (size - 1);
    MPI_Comm inter;
    if (rank == 0) MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
    if (rank == client) MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
    if (rank == 0 || rank == client) MPI_Comm_disconnect(&inter);
    if (client == size - 1 || strcmp(argv[1], "in-turn") == 0) MPI_Barrier(MPI_COMM_WORLD);
  }
  if (rank == 0) MPI_Close_port(port);
  puts("finished");
  MPI_Finalize();
}
