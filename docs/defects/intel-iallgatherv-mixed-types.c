// The odd ranks take as pairs the ints that the others take one by one.
// Run: mpiexec -n 7 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  enum { kCount = 4100, kMostRanks = 16 };
  static int out[kCount], in[kMostRanks * kCount];
  for (int i = 0; i < kCount; ++i) out[i] = rank + 1;
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  int counts[kMostRanks], places[kMostRanks];
  const int count = rank % 2 ? kCount / 2 : kCount;
  for (int i = 0; i < size; ++i) counts[i] = i % 3 == 1 ? 0 : count, places[i] = i * count;
  MPI_Request request;
  printf("rank %d: expected to complete\n", rank);
  fflush(stdout);
  MPI_Iallgatherv(out, counts[rank] ? kCount : 0, MPI_INT, in, counts, places,
                  rank % 2 ? pair : MPI_INT, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int wrong = 0;
  for (int i = 0; i < size * kCount; ++i)
    wrong += in[i] != (counts[i / kCount] ? i / kCount + 1 : 0);
  printf("rank %d: %d ints are wrong\n", rank, wrong);
  MPI_Finalize();
  return wrong != 0;
}
