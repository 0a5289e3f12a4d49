// What is written must read back.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
  int data[50] = {7}, found[50] = {0};
  MPI_Request request;
  MPI_File_iwrite_at_all(file, 0, data, 50, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_read_at(file, 0, found, 50, MPI_INT, MPI_STATUS_IGNORE);
  printf("expected 7, observed %d\n", found[0]);
  int wrong = found[0] != 7;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
