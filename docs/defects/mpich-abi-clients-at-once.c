// Three clients connect to one port at once, and the server accepts each. Build it for the standard
// ABI, as with mpicc_abi.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank, size;
  char port[MPI_MAX_PORT_NAME] = "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) MPI_Open_port(MPI_INFO_NULL, port);
  MPI_Bcast(port, MPI_MAX_PORT_NAME, MPI_CHAR, 0, MPI_COMM_WORLD);
  for (int left = rank == 0 ? size - 1 : 1; left > 0; --left) {
    MPI_Comm inter;
    if (rank == 0) {
      MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
    } else {
      MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
    }
    MPI_Comm_disconnect(&inter);
  }
  if (rank == 0) MPI_Close_port(port);
  puts("finished");
  MPI_Finalize();
}
