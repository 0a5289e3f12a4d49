// The root gathers in place, on a communicator whose ranks alternate between the hosts.
// Run: OMPI_MCA_coll_han_priority=100 OMPI_MCA_coll_han_use_gather_algorithm=intra mpiexec -n 4 --host a:2,b:2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm mixed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, rank % 2, &mixed);
  MPI_Comm_rank(mixed, &rank);
  int own = 1, all[64] = {own};
  MPI_Gather(rank == 0 ? MPI_IN_PLACE : &own, 1, MPI_INT, all, 1, MPI_INT, 0, mixed);
  const int expected = 1, observed = all[0];
  if (observed != expected) printf("rank %d: expected %d, observed %d\n", rank, expected, observed);
  MPI_Finalize();
  return observed != expected;
}
