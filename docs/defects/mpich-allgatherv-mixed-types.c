// Rank 1 takes the same ints as the others, but with gaps between them.
// Run: mpiexec -n 3 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { kCount = 60000 };
  static int out[kCount], in[9 * kCount];
  for (int i = 0; i < kCount; ++i) out[i] = 1;
  const int counts[3] = {kCount, kCount, 1}, places[3] = {0, kCount, 2 * kCount};
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_INT, 0, 12, &spaced);
  MPI_Type_commit(&spaced);
  MPI_Allgatherv(out, counts[rank], MPI_INT, in, counts, places, rank == 1 ? spaced : MPI_INT,
                 MPI_COMM_WORLD);
  int sum = 0;
  for (int i = 0; i < 9 * kCount; ++i) sum += in[i];
  printf("expected %d ints, observed %d\n", 2 * kCount + 1, sum);
  int wrong = sum != 2 * kCount + 1;
  MPI_Finalize();
  return wrong;
}
