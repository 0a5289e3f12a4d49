// MPI_Get_accumulate of 17 kB with gaps, to another host.
// Run: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  static float memory[66 * 68], origin[66 * 68], result[66 * 68];
  int rank;
  MPI_Datatype row, padded;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(65, MPI_FLOAT, &row);
  MPI_Type_create_resized(row, 0, 68 * sizeof(float), &padded);
  MPI_Type_commit(&padded);
  MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, win);
  MPI_Get_accumulate(origin, 66, padded, result, 66, padded, 1 - rank, 0, 66, padded, MPI_SUM, win);
  MPI_Win_unlock(1 - rank, win);
  MPI_Win_free(&win);
  puts("done");
  MPI_Finalize();
}
