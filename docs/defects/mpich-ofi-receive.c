// A struct that holds a pair is received. With the argument "equal", so is one of a char and a
// byte.
// Run: MPIR_CVAR_CH4_NETMOD=ofi mpiexec -n 2 --host a,b ./a.out
// Run for mpich-ofi-receive-divides-by-zero: MPIR_CVAR_CH4_NETMOD=ofi mpiexec -n 2 --host a,b ./a.out equal
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int rank, code = MPI_SUCCESS;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static char buffer[256];
  MPI_Datatype pair[] = {MPI_DOUBLE_INT, MPI_BYTE}, equal[] = {MPI_CHAR, MPI_BYTE}, type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 32}, argc > 1 ? equal : pair, &type);
  MPI_Type_commit(&type);
  if (rank == 1) MPI_Send(buffer, 2, type, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    code = MPI_Recv(buffer, 2, type, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("expected success, observed %s\n", code == MPI_SUCCESS ? "success" : "an error");
  }
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
