// An info object can be used at any time, so also after the last session.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Session_finalize(&session);
  puts("the session has ended");
  return MPI_Info_free(&info);
}
