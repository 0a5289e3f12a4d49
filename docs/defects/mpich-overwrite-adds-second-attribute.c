// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  int low, high, found;
  void* value;
  MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &low, NULL);
  MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &high, NULL);
  MPI_Type_set_attr(MPI_INT, high, NULL);
  MPI_Type_set_attr(MPI_INT, low, NULL);
  MPI_Type_set_attr(MPI_INT, low, NULL);
  MPI_Type_delete_attr(MPI_INT, low);
  MPI_Type_get_attr(MPI_INT, low, &value, &found);
  printf("expected flag 0, observed %d\n", found);
  MPI_Finalize();
  return found;
}
