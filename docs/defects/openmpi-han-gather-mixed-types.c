// Every other int is sent, and they are received side by side.
// Run: mpiexec -n 4 --host a:2,b:2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int out[3] = {2 * rank, -1, 2 * rank + 1}, in[8] = {0}, wrong = 0;
  MPI_Datatype spaced;
  MPI_Type_vector(2, 1, 2, MPI_INT, &spaced);
  MPI_Type_commit(&spaced);
  MPI_Gather(out, 1, spaced, in, 2, MPI_INT, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 8 && rank == 0; ++i) {
    if (in[i] != i) printf("expected %d, observed %d\n", i, in[i]);
    wrong |= in[i] != i;
  }
  MPI_Finalize();
  return wrong;
}
