// Each MPI_File_open makes a shared pointer of its own.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File second;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_open(MPI_COMM_WORLD, "test.dat", MPI_MODE_RDWR, MPI_INFO_NULL, &second);
  MPI_Offset position;
  MPI_File_seek_shared(file, 5, MPI_SEEK_SET);
  MPI_File_seek_shared(second, 9, MPI_SEEK_SET);
  MPI_File_get_position_shared(file, &position);
  MPI_File_close(&second);
  printf("expected 5, observed %lld\n", (long long)position);
  int wrong = position != 5;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
