// Reductions of ints that start 16 bytes before their address.
// Run: mpiexec -n 8 --host a:2,b:2,c:2,d:2 ./a.out
#include <mpi.h>
#include <stdio.h>

static void add(void* in, void* inout, int* len, MPI_Datatype* type) {
  for (int i = 0; i < *len; ++i) ((int*)inout)[i - 4] += ((int*)in)[i - 4];
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int size, one = 1, in[34] = {1}, out[34] = {0};
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Aint displacement = -16;
  MPI_Datatype type;
  MPI_Type_create_hindexed(1, &one, &displacement, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  for (int root = 0; root < size; ++root)
    MPI_Reduce(in + 4, out + 4, 34, type, op, root, MPI_COMM_WORLD);
  printf("expected %d, observed %d\n", size, out[0]);
  MPI_Finalize();
  return out[0] != size;
}
