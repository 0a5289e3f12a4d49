// The view shows the last 15 of 20 ints.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 20 * sizeof(int));
  MPI_File_set_view(file, 5 * sizeof(int), MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_Offset position;
  MPI_File_seek_shared(file, 0, MPI_SEEK_END);
  MPI_File_get_position_shared(file, &position);
  printf("expected 15, observed %lld\n", (long long)position);
  int wrong = position != 15;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
