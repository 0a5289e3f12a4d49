// With MPI_WTIME_IS_GLOBAL, the time after a receive is later than that before its send.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, flag, *is_global;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL, &is_global, &flag);
  double earliest = 0;
  for (int i = 0; i < 1000 && flag && *is_global; ++i) {
    double sent = MPI_Wtime();
    MPI_Sendrecv_replace(&sent, 1, MPI_DOUBLE, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    double transit = MPI_Wtime() - sent;
    if (transit < earliest) earliest = transit;
  }
  printf("a message arrived %g s before it was sent\n", -earliest);
  int wrong = earliest < 0;
  MPI_Finalize();
  return wrong;
}
