// Each variable of the tool interface can be read, and one that is read-only says so when it is
// written.
// Run for openmpi-cvar-unreadable: mpiexec -n 1 ./a.out read
// Run for openmpi-pvar-wrong-codes: mpiexec -n 1 ./a.out write
// Run for openmpi-pvar-handle-crashes: mpiexec -n 1 ./a.out allocate
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int provided, count, ignored, wrong = 0;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  static char value[1 << 20], name[256];
  MPI_Datatype type;
  MPI_T_enum values;
  MPI_T_cvar_get_num(&count);
  for (int i = 0; i < count && strcmp(argv[1], "read") == 0; ++i) {
    int length = sizeof name, none = 0, binding;
    MPI_T_cvar_handle handle;
    if (MPI_T_cvar_get_info(i, name, &length, &ignored, &type, &values, NULL, &none, &binding,
                            &ignored) != MPI_SUCCESS ||
        binding != MPI_T_BIND_NO_OBJECT)
      continue;
    MPI_T_cvar_handle_alloc(i, NULL, &handle, &ignored);
    int code = MPI_T_cvar_read(handle, value);
    if (code != MPI_SUCCESS) wrong = printf("to read %s gives the code %d\n", name, code) > 0;
  }
  MPI_T_pvar_session session;
  MPI_T_pvar_session_create(&session);
  MPI_T_pvar_get_num(&count);
  for (int i = 0; i < count && strcmp(argv[1], "read") != 0; ++i) {
    int length = sizeof name, none = 0, binding, is_read_only;
    MPI_T_pvar_handle handle;
    if (MPI_T_pvar_get_info(i, name, &length, &ignored, &ignored, &type, &values, NULL, &none,
                            &binding, &is_read_only, &ignored, &ignored) != MPI_SUCCESS ||
        binding != MPI_T_BIND_NO_OBJECT)
      continue;
    if (MPI_T_pvar_handle_alloc(session, i, NULL, &handle, &ignored) != MPI_SUCCESS) continue;
    if (!is_read_only || strcmp(argv[1], "write") != 0) continue;
    int code = MPI_T_pvar_write(session, handle, value);
    if (code != MPI_T_ERR_PVAR_NO_WRITE)
      wrong = printf("to write %s gives the code %d\n", name, code) > 0;
  }
  MPI_T_finalize();
  MPI_Finalize();
  return wrong;
}
