// The opening fails, since the file exists. So the file must stay.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  fclose(fopen("test.dat", "w"));
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  int wrong = remove("test.dat") != 0;
  printf("the file is %s\n", wrong ? "gone" : "still there");
  MPI_Finalize();
  return wrong;
}
