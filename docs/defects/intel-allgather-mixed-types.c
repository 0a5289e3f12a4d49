// Each rank sends 129 ints, and takes one element of 129 ints from each. With an argument, 256.
// Run: mpiexec -n 4 ./a.out
// Run for intel-allgather-mixed-types-across-hosts: mpiexec -n 4 --host a:2,b:2 ./a.out longer
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int count = argc > 1 ? 256 : 129;
  static int out[256], in[4 * 256];
  for (int i = 0; i < count; ++i) out[i] = 1;
  MPI_Datatype all;
  MPI_Type_contiguous(count, MPI_INT, &all);
  MPI_Type_commit(&all);
  MPI_Allgather(out, count, MPI_INT, in, 1, all, MPI_COMM_WORLD);
  int sum = 0;
  for (int i = 0; i < 4 * count; ++i) sum += in[i];
  printf("expected %d ints, observed %d\n", 4 * count, sum);
  int wrong = sum != 4 * count;
  MPI_Finalize();
  return wrong;
}
