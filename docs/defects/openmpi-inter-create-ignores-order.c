// Ranks 1 and 2 give their group in reverse, so rank 0 must see them so.
// Run: mpiexec -n 3 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm side, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank < 1, 0, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank < 1 ? 1 : 0, 0, &inter);

  int order[2] = {1, 0}, first = 0, in_world = 0;
  MPI_Group group, world;
  MPI_Comm made;
  MPI_Comm_group(inter, &group);
  if (rank > 0) MPI_Group_incl(group, 2, order, &group);
  MPI_Comm_create(inter, group, &made);
  MPI_Comm_remote_group(made, &group);
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_translate_ranks(group, 1, &first, world, &in_world);
  if (rank == 0) printf("the first remote rank: expected 2, observed %d\n", in_world);
  wrong = rank == 0 && in_world != 2;
  MPI_Finalize();
  return wrong;
}
