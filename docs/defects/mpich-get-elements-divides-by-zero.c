// A float and an int are two basic elements.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  static char out[256], in[256];
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_FLOAT, MPI_INT},
                         &type);
  MPI_Type_commit(&type);
  MPI_Status status;
  int elements;
  MPI_Sendrecv(out, 1, type, 0, 0, in, 1, type, 0, 0, MPI_COMM_SELF, &status);
  MPI_Get_elements(&status, type, &elements);
  printf("expected 2, observed %d\n", elements);
  int wrong = elements != 2;
  MPI_Finalize();
  return wrong;
}
