// The root is the second rank of its group.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm side, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);

  int data = rank == 1 ? 42 : 0;
  MPI_Request request;
  MPI_Ibcast(&data, 1, MPI_INT,
             rank == 0   ? MPI_PROC_NULL
             : rank == 1 ? MPI_ROOT
                         : 1,
             inter, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank >= 2) printf("rank %d: expected 42, observed %d\n", rank, data);
  int wrong = rank >= 2 && data != 42;
  MPI_Finalize();
  return wrong;
}
