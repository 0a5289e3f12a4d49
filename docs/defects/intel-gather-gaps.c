// The send type has a gap after each element.
// Run: mpiexec -n 4 --host a:2,b:2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 513, kRanks = 4 };
  static int out[3 * kCount], in[kRanks * kCount];
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_INT, 0, 3 * sizeof(int), &spaced);
  MPI_Type_commit(&spaced);
  MPI_Gather(out, kCount, spaced, in, kCount, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  printf("expected to get here\n");
  return 0;
}
