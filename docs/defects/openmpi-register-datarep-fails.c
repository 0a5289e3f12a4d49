// A representation that needs no conversion.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

static int extent_of(MPI_Datatype type, MPI_Aint* extent, void* state) {
  MPI_Aint lb;
  return MPI_Type_get_extent(type, &lb, extent);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int code =
      MPI_Register_datarep("mine", MPI_CONVERSION_FN_NULL, MPI_CONVERSION_FN_NULL, extent_of, NULL);
  printf("expected 0, observed %d\n", code);
  int wrong = code != 0;
  MPI_Finalize();
  return wrong;
}
