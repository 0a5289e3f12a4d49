// A persistent receive is truncated, and the receive beside it is said to be pending.
// Run: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any OMPI_MCA_pml=ucx mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank, values[3] = {5, 6, 7}, first[2], second = 5;
  MPI_Init(&argc, &argv);
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  MPI_Comm_rank(world, &rank);
  for (int turn = 0; turn < 20 && rank == 0; turn++) {
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
    MPI_Send(values, 3, MPI_INT, 1, 1, world);
    MPI_Send(values, 1, MPI_INT, 1, 2, world);
  }
  for (int turn = 0; turn < 20 && rank == 1; turn++) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    second = -1;
    MPI_Recv_init(first, 2, MPI_INT, 0, 1, world, &requests[0]);
    MPI_Start(&requests[0]);
    MPI_Irecv(&second, 1, MPI_INT, 0, 2, world, &requests[1]);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, world);
    MPI_Waitall(2, requests, statuses);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    printf("the second message: expected 5, observed %d\n", second);
    if (second != 5) MPI_Abort(world, 1);
  }
  return MPI_Finalize();
}
