// MPI_Win_shared_query of a window from MPI_Win_create, which MPI 4.1 allows.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int memory, unit;
  void* base;
  MPI_Aint size;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  const int code = MPI_Win_shared_query(win, 0, &size, &unit, &base);
  printf("expected code 0, observed %d\n", code);
  MPI_Win_free(&win);
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
