// In place, some pairs of ranks exchange nothing.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { N = 4000 };
  static int data[4 * N];
  int counts[4], displs[4];
  MPI_Request request;
  for (int turn = 0; turn < 30; ++turn) {
    for (int peer = 0; peer < 4; ++peer) {
      counts[peer] = (rank + peer + turn) % 3 == 0 ? 0 : N;
      displs[peer] = peer * N;
      for (int i = 0; i < N; ++i) data[peer * N + i] = 10 * rank + peer;
    }
    MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, MPI_INT, data, counts, displs, MPI_INT, MPI_COMM_WORLD,
                   &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int peer = 0; peer < 4 && !wrong; ++peer) {
      wrong = counts[peer] > 0 && data[peer * N] != 10 * peer + rank;
      if (wrong) printf("expected %d, observed %d\n", 10 * peer + rank, data[peer * N]);
    }
  }
  MPI_Finalize();
  return wrong;
}
