// The root is the second rank of its group.
// Run: MPIR_CVAR_DEVICE_COLLECTIVES=none MPIR_CVAR_BCAST_INTER_ALGORITHM=nb mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm group, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
  const int roots[4] = {MPI_PROC_NULL, MPI_ROOT, 1, 1}, expected = rank == 0 ? 0 : 7;
  int observed = rank == 1 ? 7 : 0;
  MPI_Bcast(&observed, 1, MPI_INT, roots[rank], inter);
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
