// The root gives 1 MiB of ints, and the others one element of as many. With 15 ranks, this passes.
// Run: mpiexec -n 16 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { kCount = 1 << 18 };
  static int data[kCount];
  for (int i = 0; i < kCount; ++i) data[i] = rank == 0 ? i : -1;
  MPI_Datatype all;
  MPI_Type_contiguous(kCount, MPI_INT, &all);
  MPI_Type_commit(&all);
  MPI_Bcast(data, rank == 0 ? kCount : 1, rank == 0 ? MPI_INT : all, 0, MPI_COMM_WORLD);
  int wrong = 0;
  for (int i = 0; i < kCount; ++i) wrong += data[i] != i;
  if (wrong > 0) printf("rank %d: %d wrong ints\n", rank, wrong);
  MPI_Finalize();
  return wrong > 0;
}
