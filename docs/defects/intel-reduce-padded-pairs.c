// MPI_MAXLOC of 1031 elements of MPI_DOUBLE_INT, at each root.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

enum { kCount = 1031 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  static struct {
    double value;
    int index;
  } in[kCount], out[kCount];
  for (int i = 0; i < kCount; ++i) in[i].value = i + rank, in[i].index = rank;
  for (int root = 0; root < size; ++root)
    MPI_Reduce(in, out, kCount, MPI_DOUBLE_INT, MPI_MAXLOC, root, MPI_COMM_WORLD);
  for (int i = 0; i < kCount; ++i)
    wrong += out[i].value != i + size - 1 || out[i].index != size - 1;
  printf("root %d: %d elements are wrong\n", rank, wrong);
  MPI_Finalize();
  return wrong != 0;
}
