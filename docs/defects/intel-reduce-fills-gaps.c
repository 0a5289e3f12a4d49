// A reduction of every other int must leave the ints between alone.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

static void add(void* in, void* inout, int* count, MPI_Datatype* type) {
  for (int i = 0; i < *count; ++i) ((int*)inout)[2 * i] += ((int*)in)[2 * i];
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
  MPI_Type_commit(&spaced);
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  int in[4] = {1, 5, 1, 5}, reduced[4] = {0, -1, 0, -1}, all[4] = {0, -1, 0, -1};
  MPI_Reduce(in, reduced, 2, spaced, op, 0, MPI_COMM_WORLD);
  MPI_Allreduce(in, all, 2, spaced, op, MPI_COMM_WORLD);
  if (rank == 0)
    printf("the gap should be -1: MPI_Reduce %d, MPI_Allreduce %d\n", reduced[1], all[1]);
  MPI_Finalize();
  return reduced[1] != -1 || all[1] != -1;
}
