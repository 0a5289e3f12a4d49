// A pair and a char are three basic elements.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  static char out[256], in[256];
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 16},
                         (MPI_Datatype[]){MPI_DOUBLE_INT, MPI_CHAR}, &type);
  MPI_Type_commit(&type);
  MPI_Status status;
  int elements;
  MPI_Sendrecv(out, 1, type, 0, 0, in, 1, type, 0, 0, MPI_COMM_SELF, &status);
  MPI_Get_elements(&status, type, &elements);
  printf("expected 3, observed %d\n", elements);
  int wrong = elements != 3;
  MPI_Finalize();
  return wrong;
}
