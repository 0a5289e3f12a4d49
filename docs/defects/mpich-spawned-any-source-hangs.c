// A parent and its child each receive from MPI_ANY_SOURCE a message that has already arrived.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm inter;
  MPI_Comm_get_parent(&inter);
  if (inter == MPI_COMM_NULL) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter,
                   MPI_ERRCODES_IGNORE);
  }
  int out = 1, in = 0;
  MPI_Request request;
  MPI_Isend(&out, 1, MPI_INT, 0, 0, inter, &request);
  MPI_Barrier(inter);
  MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, inter, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  puts("finished");
  MPI_Comm_disconnect(&inter);
  MPI_Finalize();
}
