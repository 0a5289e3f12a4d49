// MPI_Intercomm_create_from_groups attaches MPI_TAG_UB.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group world;
  MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
  MPI_Group self;
  MPI_Group_from_session_pset(session, "mpi://SELF", &self);
  MPI_Group other;
  MPI_Group_difference(world, self, &other);
  MPI_Comm comm;
  MPI_Intercomm_create_from_groups(self, 0, other, 0, "tag", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                                   &comm);
  int flag, *largest;
  MPI_Comm_get_attr(comm, MPI_TAG_UB, &largest, &flag);
  printf("MPI_TAG_UB is %s\n", flag ? "there" : "missing");
  int wrong = !flag;
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
  return wrong;
}
