// A file inherits the handler of MPI_FILE_NULL, and each reference to it is freed once.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

static void ignore(MPI_File* file, int* code, ...) {}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_Errhandler handler, found;
  MPI_File_create_errhandler(ignore, &handler);
  MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
  MPI_File_get_errhandler(file, &found);
  MPI_Errhandler_free(&found);
  MPI_File_close(&file);
  int wrong = MPI_Errhandler_free(&handler) != MPI_SUCCESS;
  MPI_Finalize();
  return wrong;
}
