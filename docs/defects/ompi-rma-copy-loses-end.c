// MPI_Put of a little over 256 KiB, between two different datatypes with gaps.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 1009 };
static float origin[COUNT * 68];

int main(void) {
  float* memory;
  int arrived = 0;
  MPI_Datatype row, padded, blocks;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Type_contiguous(65, MPI_FLOAT, &row);
  MPI_Type_create_resized(row, 0, 68 * sizeof(float), &padded);
  MPI_Type_vector(5, 13, 14, MPI_FLOAT, &blocks);
  MPI_Type_commit(&padded);
  MPI_Type_commit(&blocks);
  MPI_Win_allocate_shared(COUNT * 69 * sizeof(float), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory,
                          &win);
  for (int i = 0; i < COUNT * 68; ++i) origin[i] = 1;
  for (int i = 0; i < COUNT * 69; ++i) memory[i] = 0;
  MPI_Win_fence(0, win);
  MPI_Put(origin, COUNT, padded, 0, 0, COUNT, blocks, win);
  MPI_Win_fence(0, win);
  for (int i = 0; i < COUNT * 69; ++i) arrived += memory[i] == 1;
  printf("expected %d floats, observed %d\n", COUNT * 65, arrived);
  MPI_Win_free(&win);
  MPI_Finalize();
  return arrived != COUNT * 65;
}
