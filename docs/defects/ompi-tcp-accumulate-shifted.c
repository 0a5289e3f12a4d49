// MPI_Rget_accumulate to another host, with a target datatype whose data starts past its bound.
// Run: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, memory[6] = {0}, origin[2] = {1, 2}, result[2];
  MPI_Datatype block, shifted;
  MPI_Request request;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_create_hindexed_block(1, 2, (MPI_Aint[]){8}, MPI_INT, &block);
  MPI_Type_create_resized(block, 0, 2 * sizeof(int), &shifted);
  MPI_Type_commit(&shifted);
  MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1 - rank, 0, win);
  MPI_Rget_accumulate(origin, 2, MPI_INT, result, 2, MPI_INT, 1 - rank, 0, 1, shifted, MPI_SUM, win,
                      &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock(1 - rank, win);
  MPI_Win_free(&win);
  printf("expected 0 0 1 2, observed %d %d %d %d\n", memory[0], memory[1], memory[2], memory[3]);
  MPI_Finalize();
  return memory[2] != 1 || memory[3] != 2;
}
