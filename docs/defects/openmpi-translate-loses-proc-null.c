// MPI_PROC_NULL translates to itself, whatever the groups.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int from = MPI_PROC_NULL, to = 0;
  MPI_Group world;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_translate_ranks(world, 1, &from, MPI_GROUP_EMPTY, &to);
  printf("expected %d, observed %d\n", MPI_PROC_NULL, to);
  int wrong = to != MPI_PROC_NULL;
  MPI_Finalize();
  return wrong;
}
