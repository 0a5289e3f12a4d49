// No ints and one element of an empty type have the same signature. Rank 0 waits for a message that
// the root does not send, and takes that of the second broadcast.
// Run: mpiexec -n 3 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, data = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype empty;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  MPI_Bcast(&data, rank == 1 ? 0 : 1, rank == 1 ? MPI_INT : empty, 1, MPI_COMM_WORLD);
  MPI_Bcast(&data, 1, MPI_INT, 1, MPI_COMM_WORLD);
  printf("rank %d has returned\n", rank);
  MPI_Finalize();
  return 0;
}
