// An operator that keeps its left operand must give the data of rank 0.
// Run: OMPI_MCA_coll_libnbc_iallreduce_algorithm=ring mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

static void keep_left(void* in, void* inout, int* len, MPI_Datatype* type) {
  for (int i = 0; i < *len; ++i) ((int*)inout)[i] = ((int*)in)[i];
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op op;
  MPI_Op_create(keep_left, 0, &op);
  int in[4] = {rank, rank, rank, rank}, out[4];
  MPI_Request request;
  MPI_Iallreduce(in, out, 4, MPI_INT, op, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  const int expected = 0, observed = out[0] + out[1] + out[2] + out[3];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
