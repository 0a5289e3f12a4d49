// Reduces one element, and then none, with an operator that is not commutative.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

static void keep(void* in, void* inout, int* len, MPI_Datatype* type) {}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Op op;
  MPI_Op_create(keep, 0, &op);
  int in = 1, out = 0;
  for (int count = 1; count >= 0; --count) {
    printf("count %d\n", count);
    fflush(stdout);
    MPI_Allreduce(&in, &out, count, MPI_INT, op, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
