// MPI_Status_set_elements takes a number of basic elements.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype triple;
  MPI_Type_contiguous(3, MPI_INT, &triple);
  MPI_Type_commit(&triple);
  MPI_Status status;
  int elements;
  MPI_Status_set_elements(&status, triple, 6);
  MPI_Get_elements(&status, triple, &elements);
  printf("expected 6, observed %d\n", elements);
  int wrong = elements != 6;
  MPI_Finalize();
  return wrong;
}
