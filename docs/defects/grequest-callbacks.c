// The callbacks of a generalized request: their error codes come back, and free_fn waits for
// MPI_Grequest_complete.
// Run for openmpi-grequest-free-error-lost: mpiexec -n 1 ./a.out wait
// Run for openmpi-grequest-query-error-lost: mpiexec -n 1 ./a.out look
// Run for mpich-grequest-testall-error-lost: mpiexec -n 1 ./a.out testall
// Run for mpich-grequest-error-replaced: mpiexec -n 1 ./a.out waitall
// Run for mpich-grequest-freed-early: mpiexec -n 1 ./a.out free
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static int query_code, free_code, frees;

static int query(void* state, MPI_Status* status) {
  MPI_Status_set_elements(status, MPI_BYTE, 0);
  MPI_Status_set_cancelled(status, 0);
  return query_code;
}

static int release(void* state) {
  ++frees;
  return free_code;
}

static int cancel(void* state, int is_complete) { return MPI_SUCCESS; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);

  MPI_Request request, copy;
  MPI_Status status;
  MPI_Grequest_start(query, release, cancel, NULL, &request);
  copy = request;
  int flag, found, wrong = 0;
  if (strcmp(argv[1], "free") == 0) {
    MPI_Request_free(&request);
    wrong = frees != 0;
    if (!wrong) MPI_Grequest_complete(copy);
  } else {
    MPI_Grequest_complete(request);
    free_code = MPI_ERR_QUOTA;
  }
  if (strcmp(argv[1], "wait") == 0) wrong = MPI_Wait(&request, &status) == MPI_SUCCESS;
  if (strcmp(argv[1], "testall") == 0)
    wrong = MPI_Testall(1, &request, &flag, &status) == MPI_SUCCESS;
  query_code = MPI_ERR_QUOTA;
  if (strcmp(argv[1], "look") == 0)
    wrong = MPI_Request_get_status(request, &flag, &status) == MPI_SUCCESS;
  if (strcmp(argv[1], "waitall") == 0) {
    MPI_Waitall(1, &request, &status);
    MPI_Error_class(status.MPI_ERROR, &found);
    wrong = found != MPI_ERR_QUOTA;
  }
  puts(wrong ? "wrong" : "right");
  MPI_Finalize();
  return wrong;
}
