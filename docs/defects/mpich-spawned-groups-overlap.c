// The union of a parent and its child has two members.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm inter;
  MPI_Comm_get_parent(&inter);
  if (inter == MPI_COMM_NULL) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter,
                   MPI_ERRCODES_IGNORE);
  }
  MPI_Group local, remote, both;
  int size;
  MPI_Comm_group(inter, &local);
  MPI_Comm_remote_group(inter, &remote);
  MPI_Group_union(local, remote, &both);
  MPI_Group_size(both, &size);
  printf("expected 2 members, observed %d\n", size);
  MPI_Comm_disconnect(&inter);
  MPI_Finalize();
  return size != 2;
}
