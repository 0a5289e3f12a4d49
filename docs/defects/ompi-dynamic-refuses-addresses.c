// MPI_Put into a dynamic window, at displacement 0 with a datatype that holds the address.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, memory = 0, origin = 42;
  MPI_Aint address;
  MPI_Datatype absolute;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_attach(win, &memory, sizeof memory);
  MPI_Get_address(&memory, &address);
  MPI_Sendrecv_replace(&address, 1, MPI_AINT, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &absolute);
  MPI_Type_commit(&absolute);
  MPI_Win_fence(0, win);
  const int code = MPI_Put(&origin, 1, MPI_INT, 1 - rank, 0, 1, absolute, win);
  MPI_Win_fence(0, win);
  printf("expected code 0 and 42, observed code %d and %d\n", code, memory);
  MPI_Win_detach(win, &memory);
  MPI_Win_free(&win);
  MPI_Finalize();
  return memory != 42;
}
