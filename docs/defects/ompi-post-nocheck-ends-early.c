// A second exposure epoch with MPI_MODE_NOCHECK, tested before its origin has started.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int *memory, is_over = 0;
  MPI_Group self;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_group(MPI_COMM_SELF, &self);
  MPI_Win_allocate_shared(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &win);
  for (int epoch = 1; epoch <= 2 && !is_over; ++epoch) {
    MPI_Win_post(self, MPI_MODE_NOCHECK, win);
    MPI_Win_test(win, &is_over);
    printf("epoch %d: expected flag 0, observed %d\n", epoch, is_over);
    MPI_Win_start(self, MPI_MODE_NOCHECK, win);
    MPI_Win_complete(win);
    if (!is_over) MPI_Win_wait(win);
  }
  MPI_Win_free(&win);
  MPI_Finalize();
  return is_over;
}
