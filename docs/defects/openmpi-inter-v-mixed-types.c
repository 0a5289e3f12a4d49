// Ranks 1 and 2 each give rank 0 two ints, with different datatypes.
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

  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  int out[2] = {rank, rank}, in[4] = {0}, counts[2] = {2, 2}, displs[2] = {0, 2};
  MPI_Gatherv(out, rank == 1 ? 2 : 1, rank == 1 ? MPI_INT : pair, in, counts, displs, MPI_INT,
              rank == 0 ? MPI_ROOT : 0, inter);
  if (rank == 0) printf("expected 1 1 2 2, observed %d %d %d %d\n", in[0], in[1], in[2], in[3]);
  wrong = rank == 0 && in[3] != 2;
  MPI_Finalize();
  return wrong;
}
