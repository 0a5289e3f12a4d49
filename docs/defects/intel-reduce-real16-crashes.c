// Reductions of MPI_REAL16, in buffers that malloc has aligned.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  for (int count = 1; count <= 1024; ++count) {
    __float128* in = calloc(count, sizeof *in);
    __float128* out = calloc(count, sizeof *out);
    printf("count %d\n", count);
    fflush(stdout);
    MPI_Allreduce(in, out, count, MPI_REAL16, MPI_SUM, MPI_COMM_WORLD);
    MPI_Reduce(in, out, count, MPI_REAL16, MPI_SUM, 0, MPI_COMM_WORLD);
    free(in);
    free(out);
  }
  MPI_Finalize();
}
