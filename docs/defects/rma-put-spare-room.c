// MPI_Put of two ints with a gap between them, into a target buffer of four.
// Run: mpiexec -n 2 ./a.out
// Run for ompi-rma-spare-room-across-hosts: mpiexec -n 2 --host a,b ./a.out
// Run for mpich-spare-room-across-hosts: mpiexec -n 2 --host a,b ./a.out
// Run for mpich-ofi-put-spare-room: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, memory[4] = {7, 7, 7, 7}, origin[3] = {1, -1, 2};
  MPI_Datatype spaced;
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_vector(2, 1, 2, MPI_INT, &spaced);
  MPI_Type_commit(&spaced);
  MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Put(origin, 1, spaced, 1 - rank, 0, 4, MPI_INT, win);
  MPI_Win_fence(0, win);
  printf("expected 1 2 7 7, observed %d %d %d %d\n", memory[0], memory[1], memory[2], memory[3]);
  MPI_Win_free(&win);
  MPI_Finalize();
  return memory[0] != 1 || memory[1] != 2 || memory[2] != 7 || memory[3] != 7;
}
