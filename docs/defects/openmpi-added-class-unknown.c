// An error class is a code of its own class.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int added, found;
  MPI_Add_error_class(&added);
  MPI_Error_class(added, &found);
  printf("expected %d, observed %d\n", added, found);
  int wrong = found != added;
  MPI_Finalize();
  return wrong;
}
