// MPI_Get into characters that run backwards, by a stride of -1 byte.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  char *memory, got[] = ".....";
  MPI_Datatype backwards;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Type_create_hvector(3, 1, -1, MPI_CHAR, &backwards);
  MPI_Type_commit(&backwards);
  MPI_Win_allocate(3, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  memcpy(memory, "abc", 3);
  MPI_Win_fence(0, win);
  MPI_Get(&got[2], 1, backwards, 0, 0, 3, MPI_CHAR, win);
  MPI_Win_fence(0, win);
  printf("expected cba.., observed %s\n", got);
  MPI_Win_free(&win);
  MPI_Finalize();
  return strcmp(got, "cba..") != 0;
}
