// MPIX_Comm_agree hangs now and then if a rank dies in it: in about one of 100 runs.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 8 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#include <mpi-ext.h>

int main(void) {
  int rank, size, flag = 1;
  MPI_Init(NULL, NULL);
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm_rank(comm, &rank);
  for (MPI_Comm_size(comm, &size); size > 2; MPI_Comm_size(comm, &size)) {
    MPIX_Comm_agree(comm, &flag);
    if (rank == size - 1) ualarm(1000 + getpid() % 1000, 0);
    while (MPIX_Comm_agree(comm, &flag) == MPI_SUCCESS) continue;
    MPIX_Comm_agree(comm, &flag);
    MPIX_Comm_shrink(comm, &comm);
  }
  puts("survived");
  MPI_Finalize();
}
