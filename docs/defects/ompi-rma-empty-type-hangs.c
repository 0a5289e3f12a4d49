// MPI_Put of one element of a datatype without data.
// Run: mpiexec -n 2 ./a.out
// Run for ompi-rma-empty-type-hangs-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, memory = 0, origin = 0;
  MPI_Datatype empty;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Put(&origin, 1, empty, 1 - rank, 0, 1, empty, win);
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  puts("done");
  MPI_Finalize();
}
