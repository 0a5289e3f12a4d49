// Every rank must learn that the file exists.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File second;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int code = MPI_File_open(MPI_COMM_WORLD, "test.dat",
                           MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR, MPI_INFO_NULL, &second);
  int error_class;
  MPI_Error_class(code, &error_class);
  printf("expected class %d, observed %d\n", MPI_ERR_FILE_EXISTS, error_class);
  int wrong = error_class != MPI_ERR_FILE_EXISTS;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
