// MPI_Get_elements on a darray of two pairs must return. Its count is another defect.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  static char out[64], in[64];
  MPI_Datatype type;
  MPI_Type_create_darray(1, 0, 1, (int[]){2}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){3},
                         (int[]){1}, MPI_ORDER_C, MPI_DOUBLE_INT, &type);
  MPI_Type_commit(&type);
  MPI_Status status;
  int elements;
  MPI_Sendrecv(out, 1, type, 0, 0, in, 1, type, 0, 0, MPI_COMM_SELF, &status);
  MPI_Get_elements(&status, type, &elements);
  printf("it counted %d\n", elements);
  MPI_Finalize();
  return 0;
}
