// Groups that share no process may be made into communicators at once, with the same tag.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group world;
  MPI_Group_from_session_pset(session, "mpi://WORLD", &world);

  int rank, wrong = 0;
  MPI_Group_rank(world, &rank);
  int pair[2] = {rank % 2, rank % 2 + 2};
  MPI_Group half;
  MPI_Group_incl(world, 2, pair, &half);
  for (int turn = 0; turn < 20; ++turn) {
    char tag[16];
    snprintf(tag, sizeof tag, "turn %d", turn);
    MPI_Comm comm;
    MPI_Comm_create_from_group(half, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
  }
  MPI_Session_finalize(&session);
  return wrong;
}
