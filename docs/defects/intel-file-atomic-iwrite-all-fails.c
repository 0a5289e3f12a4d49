// In atomic mode, the ranks write to overlapping ints from buffers with gaps.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int data[100] = {0};
  MPI_Datatype gaps;
  MPI_Type_vector(3, 1, 2, MPI_INT, &gaps);
  MPI_Type_commit(&gaps);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_set_atomicity(file, 1);
  MPI_Request request;
  MPI_File_iwrite_at_all(file, 15 * rank, data, 11, gaps, &request);
  int code = MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("expected 0, observed %d\n", code);
  int wrong = code != 0;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
