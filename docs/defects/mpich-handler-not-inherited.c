// A new communicator inherits the error handler of its parent.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Group group;
  MPI_Comm made;
  MPI_Errhandler handler;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_group(MPI_COMM_WORLD, &group);
  MPI_Comm_create(MPI_COMM_WORLD, group, &made);
  MPI_Comm_get_errhandler(made, &handler);
  int wrong = handler != MPI_ERRORS_RETURN;
  printf("expected MPI_ERRORS_RETURN, observed %s\n", wrong ? "another handler" : "it");
  MPI_Finalize();
  return wrong;
}
