// A block of length 0 adds nothing to a datatype, so the view shows the ints 3 and 5 first.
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
  MPI_Datatype pair, filetype;
  MPI_Type_vector(2, 1, 2, MPI_INT, &pair);
  MPI_Type_indexed(2, (int[]){0, 1}, (int[]){20, 1}, pair, &filetype);
  MPI_Type_commit(&filetype);
  MPI_File_set_view(file, 0, MPI_INT, filetype, "native", MPI_INFO_NULL);
  MPI_File_read_at(file, 0, found, 2, MPI_INT, MPI_STATUS_IGNORE);
  printf("expected 5, observed %d\n", found[1]);
  int wrong = found[1] != 5;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
