// On one host. The receive has room for one int less than the message.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { N = 40000 };
  static int data[N];
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  data[N - 1] = rank == 0 ? 7 : -1;
  if (rank == 0) MPI_Send(data, N, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) {
    MPI_Recv(data, N - 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("the int behind the buffer: expected -1, observed %d\n", data[N - 1]);
    wrong = data[N - 1] != -1;
  }
  MPI_Finalize();
  return wrong;
}
