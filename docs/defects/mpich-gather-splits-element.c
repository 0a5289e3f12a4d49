// MPI_DOUBLE_INT and a struct of a double and an int have one signature.
// Run: mpiexec -n 4 ./a.out
// Run for mpich-gather-truncates-element: mpiexec -n 7 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  enum { kCount = 683, kMostRanks = 16, kRoot = 1 };
  static struct {
    double value;
    int index;
  } out[kCount];
  static struct {
    int index;
    double value;
  } in[kMostRanks * kCount];
  for (int i = 0; i < kCount; ++i) out[i].value = out[i].index = 1;
  MPI_Datatype record;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){8, 0},
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &record);
  MPI_Type_commit(&record);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int code = MPI_Gather(out, kCount, MPI_DOUBLE_INT, in, kCount, record, kRoot, MPI_COMM_WORLD);
  int right = 0;
  for (int i = 0; i < size * kCount; ++i) right += in[i].value == 1 && in[i].index == 1;
  if (rank == kRoot)
    printf("expected code 0 and %d records, observed %d and %d\n", size * kCount, code, right);
  int wrong = rank == kRoot && (code != MPI_SUCCESS || right != size * kCount);
  MPI_Finalize();
  return wrong;
}
