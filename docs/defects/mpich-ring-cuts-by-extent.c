// Rank 0 receives plain ints, and rank 1 ints that lie 8 bytes apart.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ALLGATHERV_INTRA_ALGORITHM=ring mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  enum { N = 6000 };
  static int in[N], out[4 * N];
  MPI_Datatype type;
  MPI_Type_create_resized(MPI_INT, 0, 4 * (rank + 1), &type);
  MPI_Type_commit(&type);
  int counts[2] = {N, N}, displs[2] = {0, N};
  in[N - 1] = 7;
  MPI_Allgatherv(in, N, MPI_INT, out, counts, displs, type, MPI_COMM_WORLD);
  const int expected = 7, observed = out[(N - 1) * (rank + 1)];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
