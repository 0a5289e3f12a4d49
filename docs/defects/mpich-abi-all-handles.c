// Starts all performance variables of a session. Build it for the standard ABI, as with mpicc_abi.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int provided;
  MPI_T_pvar_session session;
  MPI_Init(&argc, &argv);
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  MPI_T_pvar_session_create(&session);
  const int code = MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES);
  printf("MPI_T_pvar_start returned %d\n", code);
  MPI_T_pvar_session_free(&session);
  MPI_T_finalize();
  MPI_Finalize();
  return code != MPI_SUCCESS;
}
