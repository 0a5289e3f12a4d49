// MPI_Alloc_mem fails if there is not that much memory.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);

  void* base = &base;
  int wrong = MPI_Alloc_mem((MPI_Aint)1 << 62, MPI_INFO_NULL, &base) == MPI_SUCCESS;
  if (wrong) printf("MPI_SUCCESS, and the address %p\n", base);
  MPI_Finalize();
  return wrong;
}
