// The value of a key may be empty.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);

  MPI_Info info;
  MPI_Info_create(&info);
  int code = MPI_Info_set(info, "key", "");
  printf("MPI_Info_set gives the code %d\n", code);
  int wrong = code != MPI_SUCCESS;
  MPI_Finalize();
  return wrong;
}
