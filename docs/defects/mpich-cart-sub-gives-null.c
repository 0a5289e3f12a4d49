// With no dimension left, each rank gets a grid of its own.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int two = 2, no = 0;
  MPI_Comm line, point;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &two, &no, 0, &line);
  MPI_Cart_sub(line, &no, &point);
  int wrong = point == MPI_COMM_NULL;
  printf("expected a communicator, observed %s\n", wrong ? "MPI_COMM_NULL" : "one");
  MPI_Finalize();
  return wrong;
}
