// A session may begin after all earlier ones have ended.
// Run: mpiexec -n 2 ./a.out
// Run for openmpi-second-session-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int wrong = 0;
  for (int turn = 0; turn < 2 && !wrong; ++turn) {
    MPI_Session session;
    wrong = MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session) != MPI_SUCCESS;
    if (wrong) break;
    MPI_Group world;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
    MPI_Comm comm;
    MPI_Comm_create_from_group(world, turn ? "second" : "first", MPI_INFO_NULL,
                               MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
    MPI_Group_free(&world);
    MPI_Session_finalize(&session);
    printf("session %d has ended\n", turn + 1);
  }
  return wrong;
}
