// Preallocating must leave what was written.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int data[4] = {1, 2, 3, 4};
  MPI_File_write_at(file, 0, data, 4, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_seek(file, 50, MPI_SEEK_SET);
  MPI_File_preallocate(file, 16);
  MPI_Offset size;
  MPI_File_get_size(file, &size);
  printf("expected 16, observed %lld\n", (long long)size);
  int wrong = size != 16;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
