// A parent disconnects while a long message to its child, which is matched, is still under way.
// Run: OMPI_MCA_btl_tcp_if_include=lo mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

enum { kCount = 40000 };
static int data[kCount];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm inter;
  MPI_Comm_get_parent(&inter);
  if (inter == MPI_COMM_NULL) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter,
                   MPI_ERRCODES_IGNORE);
    MPI_Request request;
    MPI_Isend(data, kCount, MPI_INT, 0, 0, inter, &request);
    MPI_Request_free(&request);
  } else {
    MPI_Recv(data, kCount, MPI_INT, 0, 0, inter, MPI_STATUS_IGNORE);
  }
  MPI_Comm_disconnect(&inter);
  puts("finished");
  MPI_Finalize();
}
