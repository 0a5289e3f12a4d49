// The senders give 1200 ints each, and the root takes one element of 1200 ints from each.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm side, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);

  enum { kCount = 1200 };
  static int out[kCount], in[2 * kCount];
  out[0] = rank;
  MPI_Datatype all;
  MPI_Type_contiguous(kCount, MPI_INT, &all);
  MPI_Type_commit(&all);
  MPI_Gather(out, kCount, MPI_INT, in, 1, all,
             rank == 0   ? MPI_ROOT
             : rank == 1 ? MPI_PROC_NULL
                         : 0,
             inter);
  if (rank == 0) printf("expected 3, observed %d\n", in[kCount]);
  int wrong = rank == 0 && in[kCount] != 3;
  MPI_Finalize();
  return wrong;
}
