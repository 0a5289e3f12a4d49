// The ranks write columns of 7 ints, in many steps. No two write the same byte.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  enum { INTS = 7 * 40, STEPS = 200 };
  static int data[INTS];
  MPI_Comm grid;
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){size, 1}, (int[]){0, 0}, 0, &grid);
  MPI_File_open(grid, "test.dat", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 2048 + STEPS * size * sizeof data);
  MPI_Datatype run, columns;
  MPI_Type_contiguous(7, MPI_INT, &run);
  MPI_Type_create_resized(run, 0, 7 * size * sizeof(int), &columns);
  MPI_Type_commit(&columns);
  MPI_File_set_view(file, 2048 + rank * 7 * sizeof(int), MPI_INT, columns, "native", MPI_INFO_NULL);
  for (int i = 0; i < INTS; i++) data[i] = 1;

  for (int step = 0; step < STEPS; step++)
    MPI_File_write_all(file, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(grid);
  MPI_File_sync(file);
  int lost = 0;
  for (int step = 0; step < STEPS; step++) {
    MPI_File_read_at(file, step * INTS, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
    for (int i = 0; i < INTS; i++) lost += data[i] != 1;
  }
  printf("%d ints were lost\n", lost);
  int wrong = lost > 0;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
