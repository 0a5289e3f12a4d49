// MPI_MAXLOC of 1560 MPI_DOUBLE_INT, between groups of 3 and 4 ranks.
// Run: mpiexec -n 7 ./a.out
#include <mpi.h>
#include <stdio.h>

enum { kTotal = 1560 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size, remote, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank < 3, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 3 ? 3 : 0, 0, &inter);
  MPI_Comm_rank(inter, &rank);
  MPI_Comm_size(inter, &size);
  MPI_Comm_remote_size(inter, &remote);
  static struct {
    double value;
    int index;
  } in[kTotal], out[kTotal];
  for (int i = 0; i < kTotal; ++i) in[i].value = i + rank, in[i].index = rank;
  const int count = kTotal / size;
  MPI_Reduce_scatter_block(in, out, count, MPI_DOUBLE_INT, MPI_MAXLOC, inter);
  for (int i = 0; i < count; ++i)
    wrong += out[i].value != rank * count + i + remote - 1 || out[i].index != remote - 1;
  printf("rank %d of %d: %d elements are wrong\n", rank, size, wrong);
  MPI_Finalize();
  return wrong != 0;
}
