// MPI_Accumulate between two datatypes of ints that have no data.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int *memory, origin = 0;
  MPI_Datatype no_blocks, empty_blocks;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Type_vector(0, 1, 2, MPI_INT, &no_blocks);
  MPI_Type_vector(2, 0, 2, MPI_INT, &empty_blocks);
  MPI_Type_commit(&no_blocks);
  MPI_Type_commit(&empty_blocks);
  MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_fence(0, win);
  const int one = MPI_Accumulate(&origin, 2, no_blocks, 0, 0, 2, empty_blocks, MPI_SUM, win);
  const int other = MPI_Accumulate(&origin, 2, empty_blocks, 0, 0, 2, no_blocks, MPI_SUM, win);
  MPI_Win_fence(0, win);
  printf("expected codes 0 0, observed %d %d\n", one, other);
  MPI_Win_free(&win);
  MPI_Finalize();
  return one != MPI_SUCCESS || other != MPI_SUCCESS;
}
