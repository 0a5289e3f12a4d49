// Each argument is the number of processes of one call of MPI_Comm_spawn.
// Run for openmpi-children-on-two-hosts: mpiexec -n 2 --host a,b ./a.out 2
// Run for openmpi-second-spawn-across-hosts: mpiexec -n 4 --host a:2,b:2 ./a.out 3 2
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void meet(MPI_Comm inter, int is_child) {
  MPI_Comm whole;
  MPI_Intercomm_merge(inter, is_child, &whole);
  MPI_Barrier(whole);
  MPI_Comm_free(&whole);
  MPI_Comm_disconnect(&inter);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm inter;
  MPI_Comm_get_parent(&inter);
  if (inter != MPI_COMM_NULL) meet(inter, 1);
  for (int i = 1; i < argc; ++i) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, atoi(argv[i]), MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter,
                   MPI_ERRCODES_IGNORE);
    meet(inter, 0);
  }
  puts("finished");
  MPI_Finalize();
}
