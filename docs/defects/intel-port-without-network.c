// A library that has no ports may return an error, but not crash.
// Run: I_MPI_FABRICS=shm mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  char port[MPI_MAX_PORT_NAME];
  if (MPI_Open_port(MPI_INFO_NULL, port) == MPI_SUCCESS) MPI_Close_port(port);
  puts("survived");
  MPI_Finalize();
}
