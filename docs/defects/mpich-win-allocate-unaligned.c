// MPI_Win_allocate of 9 bytes on each rank. From MPI 4.1, each part is aligned as by MPI_Alloc_mem.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

int main(void) {
  void* memory;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Win_allocate(9, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  printf("allocated %p\n", memory);
  MPI_Win_free(&win);
  MPI_Finalize();
  return (uintptr_t)memory % _Alignof(double) != 0;
}
