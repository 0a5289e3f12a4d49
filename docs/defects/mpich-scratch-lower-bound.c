// Collectives on ints that lie 8 bytes before their buffer's address. An argument names another
// call than iallgather.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM=tsp_ring mpiexec -n 4 ./a.out
// Run for mpich-igather-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IGATHER_INTRA_ALGORITHM=tsp_tree mpiexec -n 4 ./a.out igather
// Run for mpich-iscatter-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ISCATTER_INTRA_ALGORITHM=tsp_tree mpiexec -n 4 ./a.out iscatter
// Run for mpich-allgather-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=k_brucks mpiexec -n 4 ./a.out allgather
// Run for mpich-iallgatherv-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_brucks mpiexec -n 4 ./a.out iallgatherv
// Run for mpich-alltoall-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM=k_brucks mpiexec -n 4 ./a.out alltoall
// Run for mpich-ialltoall-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IALLTOALL_INTRA_ALGORITHM=tsp_brucks mpiexec -n 4 ./a.out ialltoall
// Run for mpich-ialltoall-in-place-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IALLTOALL_INTRA_ALGORITHM=tsp_scattered mpiexec -n 4 ./a.out ialltoall
// Run for mpich-ialltoallv-in-place-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IALLTOALLV_INTRA_ALGORITHM=tsp_inplace mpiexec -n 4 ./a.out ialltoallv
// Run for mpich-allreduce-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM=recexch mpiexec -n 4 ./a.out allreduce
// Run for mpich-iallreduce-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IALLREDUCE_INTRA_ALGORITHM=tsp_ring mpiexec -n 4 ./a.out iallreduce
// Run for mpich-iscan-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_ISCAN_INTRA_ALGORITHM=tsp_recursive_doubling mpiexec -n 4 ./a.out iscan
// Run for mpich-ireduce-scatter-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IREDUCE_SCATTER_INTRA_ALGORITHM=tsp_recexch mpiexec -n 4 ./a.out ireduce_scatter
// Run for mpich-ireduce-scatter-block-lower-bound: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_IREDUCE_SCATTER_BLOCK_INTRA_ALGORITHM=tsp_recexch mpiexec -n 4 ./a.out ireduce_scatter_block
#include <mpi.h>
#include <stdio.h>
#include <string.h>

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
  const char* call = argc > 1 ? argv[1] : "iallgather";
  int in_space[10] = {1, 1, 1, 1, 1, 1, 1, 1}, out_space[10] = {0};
  int *in = in_space + 2, *out = out_space + 2, counts[4] = {2, 2, 2, 2}, displs[4] = {0, 2, 4, 6};
  int expected = 1;
  const MPI_Comm world = MPI_COMM_WORLD;
  MPI_Request request = MPI_REQUEST_NULL;
  if (!strcmp(call, "igather")) {
    MPI_Igather(in, 2, type, out, 2, type, 0, world, &request);
    expected = rank == 0;
  } else if (!strcmp(call, "iscatter")) {
    MPI_Iscatter(in, 2, type, out, 2, type, 0, world, &request);
  } else if (!strcmp(call, "allgather")) {
    MPI_Allgather(in, 2, type, out, 2, type, world);
  } else if (!strcmp(call, "iallgather")) {
    MPI_Iallgather(in, 2, type, out, 2, type, world, &request);
  } else if (!strcmp(call, "iallgatherv")) {
    MPI_Iallgatherv(in, 2, type, out, counts, displs, type, world, &request);
  } else if (!strcmp(call, "alltoall")) {
    MPI_Alltoall(in, 2, type, out, 2, type, world);
  } else if (!strcmp(call, "ialltoall")) {
    MPI_Ialltoall(MPI_IN_PLACE, 0, type, out = in, 2, type, world, &request);
  } else if (!strcmp(call, "ialltoallv")) {
    MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, type, out = in, counts, displs, type, world, &request);
  } else if (!strcmp(call, "iscan")) {
    MPI_Iscan(in, out, 8, type, op, world, &request);
    expected = rank + 1;
  } else if (!strcmp(call, "allreduce")) {
    MPI_Allreduce(in, out, 8, type, op, world);
    expected = 4;
  } else if (!strcmp(call, "iallreduce")) {
    MPI_Iallreduce(in, out, 8, type, op, world, &request);
    expected = 4;
  } else if (!strcmp(call, "ireduce_scatter")) {
    MPI_Ireduce_scatter(in, out, counts, type, op, world, &request);
    expected = 4;
  } else if (!strcmp(call, "ireduce_scatter_block")) {
    MPI_Ireduce_scatter_block(in, out, 2, type, op, world, &request);
    expected = 4;
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  const int observed = out[-2];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
