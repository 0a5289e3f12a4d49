// In external32, 00 00 00 07 is 7.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  unsigned char bytes[200] = {0, 0, 0, 7};
  MPI_File_write_at(file, 0, bytes, 200, MPI_BYTE, MPI_STATUS_IGNORE);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
  int data[50] = {0};
  MPI_Request request;
  MPI_File_iread_at(file, 0, data, 50, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("expected 7, observed %d\n", data[0]);
  int wrong = data[0] != 7;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
