// A session does not start the World Model, so MPI_Init may follow.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);

  int wrong;
  MPI_Initialized(&wrong);
  printf("MPI_Initialized gives %d\n", wrong);
  MPI_Init(&argc, &argv);
  MPI_Finalize();
  MPI_Session_finalize(&session);
  return wrong;
}
