// A code that is added to a predefined class has the text that it was given.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int code, length;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Add_error_code(MPI_ERR_COUNT, &code);
  MPI_Add_error_string(code, "mine");
  MPI_Error_string(code, text, &length);
  printf("expected mine, observed %s\n", text);
  int wrong = strcmp(text, "mine") != 0;
  MPI_Finalize();
  return wrong;
}
