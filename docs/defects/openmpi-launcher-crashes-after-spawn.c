// On several hosts, spawning a replacement for a dead rank can crash mpirun.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 6 --host a:2,b:2,c:2 ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  signal(SIGPIPE, SIG_IGN);
  MPI_Comm inter, shrunk;
  MPI_Comm_get_parent(&inter);
  if (inter == MPI_COMM_NULL) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 5) raise(SIGKILL);
    MPI_Recv(NULL, 0, MPI_INT, 5, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPIX_Comm_shrink(MPI_COMM_WORLD, &shrunk);
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, shrunk, &inter,
                   MPI_ERRCODES_IGNORE);
  }
  MPI_Comm_disconnect(&inter);
  puts("survived");
  MPI_Finalize();
}
