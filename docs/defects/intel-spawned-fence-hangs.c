// Parents and children on several hosts put into a window that spans them all.
// Run: mpiexec -n 4 --host a,b,c,d ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm inter, whole;
  MPI_Comm_get_parent(&inter);
  const int is_child = inter != MPI_COMM_NULL;
  if (!is_child) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter,
                   MPI_ERRCODES_IGNORE);
  }
  MPI_Intercomm_merge(inter, is_child, &whole);
  int rank, size, *base;
  MPI_Win win;
  MPI_Comm_rank(whole, &rank);
  MPI_Comm_size(whole, &size);
  MPI_Win_allocate(64, sizeof(int), MPI_INFO_NULL, whole, &base, &win);
  MPI_Win_fence(0, win);
  MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  puts("finished");
  MPI_Win_free(&win);
  MPI_Comm_free(&whole);
  MPI_Comm_disconnect(&inter);
  MPI_Finalize();
}
