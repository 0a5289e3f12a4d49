// MPI_DOUBLE_INT has an extent of 16 and a true extent of 12. With an argument, the call is
// MPI_Reduce_scatter.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_REDUCE_SCATTER_BLOCK_INTRA_ALGORITHM=noncommutative mpiexec -n 2 ./a.out
// Run for mpich-noncommutative-true-extent-v: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=noncommutative mpiexec -n 2 ./a.out v
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct {
    double value;
    int index;
  } in[2] = {{rank, rank}, {10 + rank, rank}}, out;
  if (argc > 1) {
    MPI_Reduce_scatter(in, &out, (int[]){1, 1}, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  } else {
    MPI_Reduce_scatter_block(in, &out, 1, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  }
  const int expected = 10 * rank + 1, observed = (int)out.value;
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
