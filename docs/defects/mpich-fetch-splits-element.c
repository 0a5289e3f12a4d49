// The pairs hold 12 bytes each, and 4225 of them are more than one packet.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 4225 };
  static struct {
    double value;
    int index;
  } *target, fetched[kCount];
  MPI_Win win;
  MPI_Win_allocate(sizeof fetched, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  for (int i = 0; i < kCount; ++i) target[i].value = 1, target[i].index = 7;
  MPI_Win_fence(0, win);
  MPI_Get_accumulate(NULL, 0, MPI_DOUBLE_INT, fetched, kCount, MPI_DOUBLE_INT, 0, 0, kCount,
                     MPI_DOUBLE_INT, MPI_NO_OP, win);
  int code = MPI_Win_fence(0, win), arrived = 0;
  for (int i = 0; i < kCount; ++i) arrived += fetched[i].value == 1 && fetched[i].index == 7;
  printf("expected %d pairs, observed %d, with code %d\n", kCount, arrived, code);
  MPI_Win_free(&win);
  MPI_Finalize();
  return arrived != kCount;
}
