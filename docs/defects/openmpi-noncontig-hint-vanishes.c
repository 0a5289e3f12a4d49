// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

static int show(MPI_Win win, const char* when) {
  MPI_Info info;
  MPI_Aint size;
  int unit, found;
  char value[16] = "no such key", *first, *second;
  MPI_Win_get_info(win, &info);
  MPI_Info_get(info, "alloc_shared_noncontig", 15, value, &found);
  MPI_Info_free(&info);
  MPI_Win_shared_query(win, 0, &size, &unit, &first);
  MPI_Win_shared_query(win, 1, &size, &unit, &second);
  printf("%s: %s; the parts of 8 bytes are %td apart\n", when, value, second - first);
  return found;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Info info;
  MPI_Win win;
  void* base;
  MPI_Info_create(&info);
  MPI_Info_set(info, "alloc_shared_noncontig", "true");
  MPI_Win_allocate_shared(8, 1, info, MPI_COMM_WORLD, &base, &win);
  show(win, "at creation");

  MPI_Info_set(info, "alloc_shared_noncontig", "false");
  MPI_Win_set_info(win, info);
  const int found = show(win, "after MPI_Win_set_info");
  MPI_Win_free(&win);
  MPI_Finalize();
  return !found;
}
