// MPI_Rget of every other int, checked straight after the wait. With an argument, only the origin
// has gaps.
// Run: mpiexec -n 2 ./a.out
// Run for mpich-rget-completes-early-across-hosts: mpiexec -n 2 --host a,b ./a.out
// Run for mpich-ofi-rget-completes-early: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi mpiexec -n 2 ./a.out dense
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank, *memory, got[3] = {0};
  MPI_Datatype spaced;
  MPI_Request request;
  MPI_Win win;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_vector(2, 1, 2, MPI_INT, &spaced);
  MPI_Type_commit(&spaced);
  MPI_Alloc_mem(sizeof got, MPI_INFO_NULL, &memory);
  memory[0] = memory[1] = memory[2] = 42;
  MPI_Win_create(memory, sizeof got, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);
  MPI_Rget(got, 1, spaced, 1 - rank, 0, argc > 1 ? 2 : 1, argc > 1 ? MPI_INT : spaced, win,
           &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  const int is_wrong = got[0] != 42 || got[2] != 42;
  printf("expected 42 42, observed %d %d\n", got[0], got[2]);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return is_wrong;
}
