// The data of the receive type begins 8 bytes before its address.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 513 };
  static int out[2 * kCount + 2], in[10 * kCount + 2];
  MPI_Datatype late, spread, early;
  MPI_Type_create_hindexed(1, (int[]){2}, (MPI_Aint[]){8}, MPI_INT, &late);
  MPI_Type_create_hindexed(2, (int[]){1, 1}, (MPI_Aint[]){4, -8}, MPI_INT, &spread);
  MPI_Type_create_resized(spread, -8, 20, &early);
  MPI_Type_commit(&late);
  MPI_Type_commit(&early);
  MPI_Gather(out, kCount, late, in + 2, kCount, early, 1, MPI_COMM_WORLD);
  printf("expected to get here\n");
  MPI_Finalize();
  return 0;
}
