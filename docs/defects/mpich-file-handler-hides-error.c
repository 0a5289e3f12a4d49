// The handler returns, so the call must return the error.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

static void ignore(MPI_File* file, int* code, ...) {}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_Errhandler handler;
  MPI_File_create_errhandler(ignore, &handler);
  MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  int wrong = MPI_File_open(MPI_COMM_WORLD, "absent.dat", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) ==
              MPI_SUCCESS;
  printf("opening an absent file %s\n", wrong ? "succeeds" : "fails");
  MPI_Finalize();
  return wrong;
}
