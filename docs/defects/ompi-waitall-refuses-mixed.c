// MPI_Waitall for the requests of a message and of an MPI_Rput.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, *memory, origin = 1, message;
  MPI_Request requests[3];
  MPI_Status statuses[3];
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Alloc_mem(sizeof(int), MPI_INFO_NULL, &memory);
  MPI_Win_create(memory, sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);
  MPI_Irecv(&message, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Rput(&origin, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win, &requests[1]);
  MPI_Isend(&origin, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Waitall(3, requests, statuses);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  puts("done");
  MPI_Finalize();
}
