// A non-commutative operator that keeps its first operand, on MPI_DOUBLE_INT.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

struct pair {
  double value;
  int index;
};

static void first(void* in, void* inout, int* len, MPI_Datatype* type) {
  for (int i = 0; i < *len; ++i) {
    ((struct pair*)inout)[i].value = ((struct pair*)in)[i].value;
    ((struct pair*)inout)[i].index = ((struct pair*)in)[i].index;
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct pair in[2] = {{1, 10 + rank}, {1, 20 + rank}}, out;
  MPI_Op op;
  MPI_Op_create(first, 0, &op);
  MPI_Reduce_scatter_block(in, &out, 1, MPI_DOUBLE_INT, op, MPI_COMM_WORLD);
  printf("expected (1, %d), observed (%g, %d)\n", 10 + 10 * rank, out.value, out.index);
  MPI_Finalize();
  return out.index != 10 + 10 * rank;
}
