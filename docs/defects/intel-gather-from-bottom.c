// Both buffers of MPI_Gather are MPI_BOTTOM, with datatypes of addresses.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

static MPI_Datatype at(int* data, int count) {
  MPI_Aint address;
  MPI_Get_address(data, &address);
  MPI_Datatype type;
  MPI_Type_create_hindexed(1, &count, &address, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 195 };
  static int sent[kCount], all[4 * kCount];
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sent[0] = rank;
  for (int root = 0; root < 4; ++root) {
    MPI_Gather(MPI_BOTTOM, 1, at(sent, kCount), MPI_BOTTOM, 1, at(all, kCount), root,
               MPI_COMM_WORLD);
    if (rank == root) wrong |= all[3 * kCount] != 3;
  }
  puts(wrong ? "wrong" : "right");
  MPI_Finalize();
  return wrong;
}
