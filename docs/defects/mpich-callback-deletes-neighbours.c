/* mpicc mpich-callback-deletes-neighbours.c && mpirun -n 1 ./a.out */
#include <mpi.h>
#include <stdio.h>

static int keyvals[3];

static int delete_others(MPI_Comm comm, int keyval, void* value, void* state) {
  MPI_Comm_delete_attr(comm, keyvals[0]);
  return MPI_Comm_delete_attr(comm, keyvals[2]);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  for (int i = 0; i < 3; ++i) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, i == 1 ? delete_others : MPI_COMM_NULL_DELETE_FN,
                           &keyvals[i], NULL);
    MPI_Comm_set_attr(comm, keyvals[i], NULL);
  }
  MPI_Comm_delete_attr(comm, keyvals[1]);
  for (int i = 0; i < 3; ++i) MPI_Comm_free_keyval(&keyvals[i]);
  MPI_Comm_free(&comm);
  puts("survived");
  MPI_Finalize();
  return 0;
}
