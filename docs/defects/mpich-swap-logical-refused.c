// MPI_Compare_and_swap on MPI_LOGICAL.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Fint target = 0, origin = 1, compared = 0, result;
  MPI_Win win;
  MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_fence(0, win);
  int code = MPI_Compare_and_swap(&origin, &compared, &result, MPI_LOGICAL, 1 - rank, 0, win);
  MPI_Win_fence(0, win);
  printf("expected MPI_SUCCESS, observed %s\n", code == MPI_SUCCESS ? "MPI_SUCCESS" : "an error");
  MPI_Win_free(&win);
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
