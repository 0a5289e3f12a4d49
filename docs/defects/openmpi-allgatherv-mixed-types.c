// All ranks give the same number of ints; odd ones count them in pairs.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { MOST = 1 << 16 };
  static int out[MOST], in[4 * MOST];
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  for (int n = 2; n <= MOST; n *= 2) {
    int counts[4] = {n, n, n, n}, displs[4] = {0, n, 2 * n, 3 * n};
    if (rank == 0) printf("%d ints each: expected to return\n", n);
    fflush(stdout);
    MPI_Allgatherv(out, rank % 2 ? n / 2 : n, rank % 2 ? pair : MPI_INT, in, counts, displs,
                   MPI_INT, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return wrong;
}
