// 20 ints are asked of a file of 7.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 7 * sizeof(int));
  int data[40], count = -1;
  MPI_Status status;
  MPI_Request request;
  MPI_File_iread(file, data, 20, MPI_INT, &request);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  printf("expected 7, observed %d\n", count);
  int wrong = count != 7;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
