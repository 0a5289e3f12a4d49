// MPI_Allreduce of ints that lie 8 bytes before their buffer's address.
// Run: OMPI_MCA_coll_sm_priority=100 mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

static void add(void* in, void* inout, int* len, MPI_Datatype* type) {
  for (int i = 0; i < *len; ++i) ((int*)inout)[i - 2] += ((int*)in)[i - 2];
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int one = 1;
  MPI_Aint displacement = -8;
  MPI_Datatype type;
  MPI_Type_create_hindexed(1, &one, &displacement, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  int in[10] = {1, 1, 1, 1, 1, 1, 1, 1}, out[10] = {0};
  MPI_Allreduce(in + 2, out + 2, 8, type, op, MPI_COMM_WORLD);
  const int expected = 2, observed = out[0];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
