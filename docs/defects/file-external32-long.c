// In external32 a long has 4 bytes.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_LONG, MPI_LONG, "external32", MPI_INFO_NULL);
  MPI_Aint extent;
  MPI_File_get_type_extent(file, MPI_LONG, &extent);
  printf("expected 4, observed %lld\n", (long long)extent);
  int wrong = extent != 4;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
