// The group of a grid of one rank has one member.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int one = 1, size = 1;
  MPI_Comm grid;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &one, &one, 0, &grid);
  if (grid != MPI_COMM_NULL) {
    MPI_Group group;
    MPI_Comm_group(grid, &group);
    MPI_Group_size(group, &size);
    printf("expected 1, observed %d\n", size);
  }
  int wrong = size != 1;
  MPI_Finalize();
  return wrong;
}
