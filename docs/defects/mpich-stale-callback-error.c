/* mpicc mpich-stale-callback-error.c && mpirun -n 1 ./a.out */
#include <mpi.h>
#include <stdio.h>

static int fail(MPI_Comm comm, int keyval, void* value, void* state) { return MPI_ERR_OTHER; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  int keyval;
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, fail, &keyval, NULL);
  MPI_Comm_set_attr(comm, keyval, NULL);
  for (int i = 0; i < 200; ++i) MPI_Comm_delete_attr(comm, keyval);

  MPI_Info info;
  int class;
  MPI_Info_create(&info);
  MPI_Error_class(MPI_Info_delete(info, "key"), &class);
  printf("expected class %d, observed %d\n", MPI_ERR_INFO_NOKEY, class);
  MPI_Finalize();
  return class != MPI_ERR_INFO_NOKEY;
}
