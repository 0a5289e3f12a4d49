// Ranks 2 and 3 must wait for rank 1, which enters late.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm side, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank < 2, 0, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);

  MPI_Request request;
  for (double end = MPI_Wtime() + 0.5; rank == 1 && !wrong && MPI_Wtime() < end;)
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &wrong, MPI_STATUS_IGNORE);
  if (rank == 1)
    printf("ranks that left before it entered: expected none, observed %s\n",
           wrong ? "one" : "none");
  MPI_Ibarrier(inter, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank >= 2) MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  for (int i = 0; rank == 1 && i < 2; ++i)
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return wrong;
}
