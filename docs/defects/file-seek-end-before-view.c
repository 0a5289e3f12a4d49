// The file is empty, so its end is offset 0 of any view.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 24, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  int code = MPI_File_seek(file, 0, MPI_SEEK_END);
  printf("expected 0, observed %d\n", code);
  int wrong = code != 0;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
