// The path has 308 characters.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  char path[400] = "";
  for (int i = 0; i < 150; i++) strcat(path, "./");
  strcat(path, "test.dat");
  int code = MPI_File_open(MPI_COMM_WORLD, path,
                           MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                           MPI_INFO_NULL, &file);
  printf("expected 0, observed %d\n", code);
  int wrong = code != 0;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
