/* mpicc openmpi-intercomm-create-runs-copy-callbacks.c && mpirun -n 2 ./a.out */
#include <mpi.h>
#include <stdio.h>

static int runs = 0;

static int count_run(MPI_Comm comm, int keyval, void* state, void* in, void* out, int* flag) {
  ++runs;
  *flag = 0;
  return MPI_SUCCESS;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int keyval, me;
  MPI_Comm_create_keyval(count_run, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);

  MPI_Comm inter;
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - me, 0, &inter);
  printf("expected 0 runs of the copy callback, observed %d\n", runs);
  MPI_Finalize();
  return runs;
}
