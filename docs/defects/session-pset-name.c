// MPI_Session_get_nth_pset ends a name that it cuts, and gives the room that the whole needs.
// Run for openmpi-pset-name-unterminated: mpiexec -n 1 ./a.out name
// Run for session-pset-length-unwritten: mpiexec -n 1 ./a.out length
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);

  char name[] = "########";
  int length = 4;
  MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, name);
  printf("with room for 4 bytes, the name is %s and the length %d\n", name, length);
  int wrong = strcmp(argv[1], "name") == 0 ? strlen(name) != 3 : length == 4;
  MPI_Session_finalize(&session);
  return wrong;
}
