// Each start of a persistent buffered send takes what the buffer then holds.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 2000 };
  static int out[kCount], in[kCount], room[4 * kCount];
  int wrong = 0;
  MPI_Request request;
  MPI_Buffer_attach(room, sizeof room);
  MPI_Bsend_init(out, kCount, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  for (int start = 1; start <= 2; ++start) {
    out[0] = start;
    MPI_Start(&request);
    MPI_Recv(in, kCount, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("expected %d, observed %d\n", start, in[0]);
    wrong |= in[0] != start;
  }
  MPI_Request_free(&request);
  MPI_Finalize();
  return wrong;
}
