// A communicator of mpi://SELF is like any other.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group self;
  MPI_Group_from_session_pset(session, "mpi://SELF", &self);
  MPI_Comm comm;
  MPI_Comm_create_from_group(self, "tag", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Win win;
  void* base;
  int wrong = MPI_Win_allocate(4, 4, MPI_INFO_NULL, comm, &base, &win) != MPI_SUCCESS;
  puts("the window is made");
  MPI_Win_free(&win);
  MPI_Comm_free(&comm);
  MPI_Group_free(&self);
  MPI_Session_finalize(&session);
  return wrong;
}
