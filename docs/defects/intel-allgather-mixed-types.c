// Each rank sends 129 ints, and takes one element of 129 ints from each.
// Run: mpiexec -n 4 ./a.out
// Run for intel-allgather-mixed-types-across-hosts: mpiexec -n 4 --host a:2,b:2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 129 };
  static int out[kCount], in[4 * kCount];
  for (int i = 0; i < kCount; ++i) out[i] = 1;
  MPI_Datatype all;
  MPI_Type_contiguous(kCount, MPI_INT, &all);
  MPI_Type_commit(&all);
  MPI_Allgather(out, kCount, MPI_INT, in, 1, all, MPI_COMM_WORLD);
  int sum = 0;
  for (int i = 0; i < 4 * kCount; ++i) sum += in[i];
  printf("expected %d ints, observed %d\n", 4 * kCount, sum);
  int wrong = sum != 4 * kCount;
  MPI_Finalize();
  return wrong;
}
