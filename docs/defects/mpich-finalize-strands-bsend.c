// MPI_Finalize delivers what is still in the attached buffer.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kInts = 100000 };
  static int data[kInts], room[2 * kInts];
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(data, kInts, MPI_INT, 1, 0, MPI_COMM_WORLD);
  } else {
    usleep(100000);
    MPI_Recv(data, kInts, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  puts("finalizing");
  MPI_Finalize();
  return wrong;
}
