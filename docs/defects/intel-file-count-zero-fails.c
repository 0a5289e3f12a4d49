// No element is to be read, with gaps both in the view and in the buffer.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 100000);
  int data[8];
  MPI_Datatype gaps;
  MPI_Type_vector(3, 1, 2, MPI_INT, &gaps);
  MPI_Type_commit(&gaps);
  MPI_File_set_view(file, 0, MPI_INT, gaps, "native", MPI_INFO_NULL);
  int code = MPI_SUCCESS;
  for (int offset = 0; offset < 9 && code == MPI_SUCCESS; offset++) {
    MPI_Request request;
    code = MPI_File_iread_at(file, offset, data, 0, gaps, &request);
    if (code == MPI_SUCCESS) MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  printf("expected 0, observed %d\n", code);
  int wrong = code != 0;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
