// 20 ints are asked of a view that shows 4.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 7 * sizeof(int));
  MPI_Datatype gaps;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &gaps);
  MPI_Type_commit(&gaps);
  MPI_File_set_view(file, 0, MPI_INT, gaps, "native", MPI_INFO_NULL);
  int data[40], count = -1;
  MPI_Status status;
  MPI_File_read(file, data, 20, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  printf("expected 4, observed %d\n", count);
  int wrong = count != 4;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
