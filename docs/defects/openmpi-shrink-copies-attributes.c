// Shrinking copies attributes, as only duplication may.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

#include <mpi-ext.h>

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int key, found;
  void* value;
  MPI_Comm shrunk;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, key, &key);
  MPIX_Comm_shrink(MPI_COMM_WORLD, &shrunk);
  MPI_Comm_get_attr(shrunk, key, &value, &found);
  printf("found is %d, expected 0\n", found);
  MPI_Finalize();
  return found;
}
