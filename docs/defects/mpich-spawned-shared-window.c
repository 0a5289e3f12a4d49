// A parent and its child that MPI_COMM_TYPE_SHARED puts together each read what the other stored.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm inter, whole, near;
  MPI_Comm_get_parent(&inter);
  const int is_child = inter != MPI_COMM_NULL;
  if (!is_child) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter,
                   MPI_ERRCODES_IGNORE);
  }
  MPI_Intercomm_merge(inter, is_child, &whole);
  MPI_Comm_split_type(whole, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near);
  int rank, size, unit, *own, *other;
  MPI_Aint bytes;
  MPI_Win win;
  MPI_Comm_rank(near, &rank);
  MPI_Comm_size(near, &size);
  MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, near, &own, &win);
  MPI_Win_fence(0, win);
  *own = rank + 1;
  MPI_Win_fence(0, win);
  const int next = (rank + 1) % size;
  MPI_Win_shared_query(win, next, &bytes, &unit, &other);
  printf("expected %d, observed %d\n", next + 1, *other);
  if (*other != next + 1) MPI_Abort(whole, 1);
  MPI_Win_free(&win);
  MPI_Comm_free(&near);
  MPI_Comm_free(&whole);
  MPI_Comm_disconnect(&inter);
  MPI_Finalize();
}
