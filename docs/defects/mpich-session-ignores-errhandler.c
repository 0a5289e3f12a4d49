// A session has the error handler that MPI_Session_init was given.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);

  MPI_Session_call_errhandler(session, MPI_ERR_QUOTA);
  puts("the error has returned");
  return MPI_Session_finalize(&session);
}
