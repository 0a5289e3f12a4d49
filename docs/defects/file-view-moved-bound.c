// The view shows the ints 2, 6, 10 and so on.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int data[20], found[20] = {0};
  for (int i = 0; i < 20; i++) data[i] = i;
  MPI_File_write_at(file, 0, data, 20, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Datatype shifted, filetype;
  MPI_Type_create_indexed_block(1, 1, (int[]){2}, MPI_INT, &shifted);
  MPI_Type_create_resized(shifted, 2 * sizeof(int), 4 * sizeof(int), &filetype);
  MPI_Type_commit(&filetype);
  MPI_File_set_view(file, 0, MPI_INT, filetype, "native", MPI_INFO_NULL);
  MPI_File_read(file, found, 2, MPI_INT, MPI_STATUS_IGNORE);
  printf("expected 6, observed %d\n", found[1]);
  int wrong = found[1] != 6;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
