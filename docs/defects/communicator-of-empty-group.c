// From MPI_GROUP_EMPTY, both constructors give MPI_COMM_NULL.
// Run for mpich-comm-from-empty-group: mpiexec -n 1 ./a.out intra
// Run for intercomm-from-empty-group: mpiexec -n 1 ./a.out inter
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group self;
  MPI_Group_from_session_pset(session, "mpi://SELF", &self);

  MPI_Comm comm = MPI_COMM_SELF;
  int code = strcmp(argv[1], "intra") == 0
                 ? MPI_Comm_create_from_group(MPI_GROUP_EMPTY, "tag", MPI_INFO_NULL,
                                              MPI_ERRORS_RETURN, &comm)
                 : MPI_Intercomm_create_from_groups(self, 0, MPI_GROUP_EMPTY, 0, "tag",
                                                    MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
  printf("the call gives the code %d\n", code);
  int wrong = code != MPI_SUCCESS || comm != MPI_COMM_NULL;
  MPI_Group_free(&self);
  MPI_Session_finalize(&session);
  return wrong;
}
