// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Info info;
  char value[5];
  int found;
  MPI_Info_create(&info);
  MPI_Info_set(info, "key", "0123456789");
  const int code = MPI_Info_get(info, "key", 4, value, &found);
  printf("expected code 0, observed %d\n", code);
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
