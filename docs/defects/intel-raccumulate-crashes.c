// MPI_Raccumulate on a window from MPI_Win_create, after a persistent reduction.
// Run: mpiexec -n 2 ./a.out
// Run for intel-raccumulate-crashes-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, one = 1, sum, *target;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request request;
  MPI_Alloc_mem(sizeof(int), MPI_INFO_NULL, &target);
  MPI_Win win;
  MPI_Win_create(target, sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Allreduce_init(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  MPI_Win_lock_all(0, win);
  for (int i = 0; i < 20; ++i) {
    MPI_Raccumulate(&one, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, MPI_SUM, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  puts("done");
  MPI_Finalize();
}
