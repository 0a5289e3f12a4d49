// MPI_Reduce at each root, of ints that lie 16 bytes before their buffer's address.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

static void add(void* in, void* inout, int* len, MPI_Datatype* type) {
  for (int i = 0; i < *len; ++i) ((int*)inout)[i - 4] += ((int*)in)[i - 4];
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size, one = 1, in[8] = {1, 1, 1, 1}, out[8] = {0};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Aint displacement = -16;
  MPI_Datatype type;
  MPI_Type_create_hindexed(1, &one, &displacement, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  for (int i = 0; i < 12; ++i) MPI_Reduce(in + 4, out + 4, 4, type, op, i % size, MPI_COMM_WORLD);
  if (rank == 0) printf("expected %d, observed %d\n", size, out[0]);
  MPI_Finalize();
  return rank == 0 && out[0] != size;
}
