// A communicator of a session can open a file, without MPI_Init.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group self;
  MPI_Group_from_session_pset(session, "mpi://SELF", &self);
  MPI_Comm comm;
  MPI_Comm_create_from_group(self, "tag", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
  MPI_File file;
  int code =
      MPI_File_open(comm, "session.tmp", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                    MPI_INFO_NULL, &file);
  printf("MPI_File_open gives the code %d\n", code);
  int wrong = code != MPI_SUCCESS;
  if (!wrong) MPI_File_close(&file);
  MPI_Comm_free(&comm);
  MPI_Group_free(&self);
  MPI_Session_finalize(&session);
  return wrong;
}
