// The file is open for writing only.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 100);
  int data;
  int wrong = MPI_File_read_ordered(file, &data, 1, MPI_INT, MPI_STATUS_IGNORE) == MPI_SUCCESS;
  printf("the read %s\n", wrong ? "succeeds" : "fails");
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
