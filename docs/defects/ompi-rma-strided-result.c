// MPI_Get_accumulate into a result buffer with a stride.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int target[3] = {1, 2, 3}, origin[3] = {0}, result[5] = {0};
  MPI_Datatype strided;
  MPI_Type_vector(3, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Win win;
  MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Get_accumulate(origin, 3, MPI_INT, result, 1, strided, 1 - rank, 0, 3, MPI_INT, MPI_SUM, win);
  MPI_Win_fence(0, win);
  printf("expected 1 2 3, observed %d %d %d\n", result[0], result[2], result[4]);
  MPI_Win_free(&win);
  MPI_Finalize();
  return result[0] != 1 || result[2] != 2 || result[4] != 3;
}
