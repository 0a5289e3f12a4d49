// Each rank reads a region of the other, which stays attached while a lower one comes and goes.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

static int memory[8192];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, got, refused = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win win;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Aint there;
  MPI_Win_attach(win, &memory[8000], sizeof(int));
  MPI_Get_address(&memory[8000], &there);
  MPI_Sendrecv_replace(&there, 1, MPI_AINT, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  MPI_Win_lock_all(0, win);
  for (double end = MPI_Wtime() + 1; MPI_Wtime() < end;) {
    MPI_Win_attach(win, memory, sizeof(int));
    refused += MPI_Get(&got, 1, MPI_INT, 1 - rank, there, 1, MPI_INT, win) != MPI_SUCCESS;
    MPI_Win_flush(1 - rank, win);
    MPI_Win_detach(win, memory);
  }
  MPI_Win_unlock_all(win);
  printf("gets that were refused: expected 0, observed %d\n", refused);
  MPI_Win_free(&win);
  MPI_Finalize();
  return refused != 0;
}
