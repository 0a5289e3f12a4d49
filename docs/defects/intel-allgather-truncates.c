// Every block is ten ints, which some ranks send and others take as five pairs.
// Run: mpiexec -n 3 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, out[10] = {0}, in[3 * 10];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int code = rank % 2 ? MPI_Allgather(out, 10, MPI_INT, in, 5, pair, MPI_COMM_WORLD)
                      : MPI_Allgather(out, 5, pair, in, 10, MPI_INT, MPI_COMM_WORLD);
  printf("expected code 0, observed %d\n", code);
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
