// The group is that of the world in reverse, and the parent a duplicate of the world.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Group world, reversed;
  MPI_Comm copy, made;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 2, (int[]){1, 0}, &reversed);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_create_group(copy, reversed, 0, &made);
  printf("expected to get here\n");
  MPI_Finalize();
  return 0;
}
