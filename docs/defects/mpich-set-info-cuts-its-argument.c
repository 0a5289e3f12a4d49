// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Info info;
  MPI_Win win;
  void* base;
  char value[16];
  int found;
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
  MPI_Info_create(&info);
  MPI_Info_set(info, "accumulate_ordering", "rar,waw");
  MPI_Win_set_info(win, info);
  MPI_Info_get(info, "accumulate_ordering", 15, value, &found);
  printf("expected rar,waw, observed %s\n", value);
  MPI_Win_free(&win);
  MPI_Finalize();
  return value[3] != ',';
}
