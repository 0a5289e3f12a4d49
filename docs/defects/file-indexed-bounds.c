// The filetype has two copies of the ints 2 to 4 of 5, so the fourth int of the view is number 7.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int data[20], found = -1;
  for (int i = 0; i < 20; i++) data[i] = i;
  MPI_File_write_at(file, 0, data, 20, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Datatype part, filetype;
  MPI_Type_create_subarray(1, (int[]){5}, (int[]){3}, (int[]){2}, MPI_ORDER_C, MPI_INT, &part);
  MPI_Type_indexed(1, (int[]){2}, (int[]){0}, part, &filetype);
  MPI_Type_commit(&filetype);
  MPI_File_set_view(file, 0, MPI_INT, filetype, "native", MPI_INFO_NULL);
  MPI_File_read_at(file, 3, &found, 1, MPI_INT, MPI_STATUS_IGNORE);
  printf("expected 7, observed %d\n", found);
  MPI_File_close(&file);
  MPI_Finalize();
  return found != 7;
}
