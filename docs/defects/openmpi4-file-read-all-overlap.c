// The ranks read parts that overlap, into buffers with gaps.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int data[20], found[20] = {0};
  for (int i = 0; i < 20; i++) data[i] = i + 1;
  if (rank == 0) MPI_File_write_at(file, 0, data, 20, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_sync(file);
  MPI_Datatype gaps;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &gaps);
  MPI_Type_commit(&gaps);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  int first = rank % 3, count = (int[]){2, 4, 1, 3}[rank % 4], wrong = 0;
  MPI_File_read_at_all(file, first, found, count, gaps, MPI_STATUS_IGNORE);
  for (int i = 0; i < count; i++) wrong += found[2 * i] != data[first + i];
  printf("rank %d: %d of %d ints are wrong\n", rank, wrong, count);
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
