// MPI_T_init_thread sets the level that MPI_Query_thread gives.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int provided, of_tools, now;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_T_init_thread(MPI_THREAD_SINGLE, &of_tools);
  MPI_Query_thread(&now);
  printf("expected level %d, observed %d\n", provided, now);
  MPI_T_finalize();
  MPI_Finalize();
  return now != provided;
}
