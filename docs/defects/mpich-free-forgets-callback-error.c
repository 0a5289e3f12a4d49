// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

static int fail_if_set(MPI_Comm comm, int keyval, void* value, void* state) {
  return value ? MPI_ERR_OTHER : MPI_SUCCESS;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  for (int i = 0; i < 3; ++i) {
    int keyval;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, fail_if_set, &keyval, NULL);
    MPI_Comm_set_attr(comm, keyval, i == 1 ? &comm : NULL);
  }
  const int code = MPI_Comm_free(&comm);
  printf("expected an error, observed code %d\n", code);
  MPI_Finalize();
  return code == MPI_SUCCESS;
}
