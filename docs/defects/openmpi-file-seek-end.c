// The view shows every other of 20 ints.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 20 * sizeof(int));
  MPI_Datatype gaps;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &gaps);
  MPI_Type_commit(&gaps);
  MPI_File_set_view(file, 0, MPI_INT, gaps, "native", MPI_INFO_NULL);
  MPI_Offset position;
  MPI_File_seek(file, 0, MPI_SEEK_END);
  MPI_File_get_position(file, &position);
  printf("expected 10, observed %lld\n", (long long)position);
  int wrong = position != 10;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
