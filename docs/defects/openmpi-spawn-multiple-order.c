// The two processes of the first command must have ranks 0 and 1, and that of the second rank 2.
// Run: OMPI_MCA_btl_tcp_if_include=lo mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm inter;
  MPI_Comm_get_parent(&inter);
  if (inter == MPI_COMM_NULL) {
    char* commands[] = {argv[0], argv[0]};
    char *first[] = {"0", NULL}, *second[] = {"1", NULL};
    char** arguments[] = {first, second};
    const int counts[] = {2, 1};
    const MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
    MPI_Comm_spawn_multiple(2, commands, arguments, counts, infos, 0, MPI_COMM_WORLD, &inter,
                            MPI_ERRCODES_IGNORE);
  } else {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("rank %d: expected command %d, observed %s\n", rank, rank / 2, argv[1]);
    if (atoi(argv[1]) != rank / 2) MPI_Abort(inter, 1);
  }
  MPI_Comm_disconnect(&inter);
  MPI_Finalize();
}
