// A revocation crashes a rank that is still inside MPI_Comm_dup.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 4 ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

#include <mpi-ext.h>

// With fault tolerance, a crash alone would leave the exit status at 0.
static void crashed(int number) {
  psignal(number, "a rank crashed");
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(void) {
  MPI_Init(NULL, NULL);
  signal(SIGSEGV, crashed);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  for (int i = 0; i < 100; ++i) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPIX_Comm_revoke(comm);
    MPI_Comm_free(&comm);
  }
  puts("survived");
  MPI_Finalize();
}
