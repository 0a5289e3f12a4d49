// MPI_Accumulate from a cyclic darray whose one block is cut short.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  long *memory, origin[5] = {1, 2, 3, 4, 5};
  MPI_Datatype part;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Type_create_darray(2, 1, 1, (int[]){5}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){3},
                         (int[]){2}, MPI_ORDER_C, MPI_LONG, &part);
  MPI_Type_commit(&part);
  MPI_Win_allocate_shared(2 * sizeof(long), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  memory[0] = memory[1] = 10;
  MPI_Win_fence(0, win);
  MPI_Accumulate(origin, 1, part, 0, 0, 2, MPI_LONG, MPI_SUM, win);
  MPI_Win_fence(0, win);
  printf("expected 14 15, observed %ld %ld\n", memory[0], memory[1]);
  const int is_wrong = memory[0] != 14 || memory[1] != 15;
  MPI_Win_free(&win);
  MPI_Finalize();
  return is_wrong;
}
