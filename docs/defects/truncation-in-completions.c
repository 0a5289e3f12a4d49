// Each call that completes a truncated receive tells of the error.
// Run for openmpi-persistent-error-lost: mpiexec -n 2 ./a.out waitall
// Run for openmpi-testall-error-lost: mpiexec -n 2 ./a.out testall
// Run for mpich-waitsome-persistent-error: mpiexec -n 2 ./a.out waitsome
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);

  int rank, data[8] = {0}, flag = 0, index, code = MPI_SUCCESS, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Send(data, 8, MPI_INT, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Request request;
    MPI_Status status = {0};
    MPI_Probe(0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (strcmp(argv[1], "testall") == 0) {
      MPI_Irecv(data, 7, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
      while (!flag && code == MPI_SUCCESS) code = MPI_Testall(1, &request, &flag, &status);
    } else {
      MPI_Recv_init(data, 7, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
      MPI_Start(&request);
      code = strcmp(argv[1], "waitall") == 0 ? MPI_Waitall(1, &request, &status)
                                             : MPI_Waitsome(1, &request, &flag, &index, &status);
    }
    printf("the call gives the code %d, and the status %d\n", code, status.MPI_ERROR);
    wrong = code == MPI_SUCCESS || status.MPI_ERROR == MPI_SUCCESS;
  }
  MPI_Finalize();
  return wrong;
}
