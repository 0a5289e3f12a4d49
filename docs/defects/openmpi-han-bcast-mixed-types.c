// The root gives ints, and the others one element of as many.
// Run: mpiexec -n 4 --host a:2,b:2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { kCount = 100000 };
  static int data[kCount];
  data[kCount - 1] = rank == 0;
  MPI_Datatype all;
  MPI_Type_contiguous(kCount, MPI_INT, &all);
  MPI_Type_commit(&all);
  MPI_Bcast(data, rank == 0 ? kCount : 1, rank == 0 ? MPI_INT : all, 0, MPI_COMM_WORLD);
  printf("rank %d: expected 1, observed %d\n", rank, data[kCount - 1]);
  int wrong = data[kCount - 1] != 1;
  MPI_Finalize();
  return wrong;
}
