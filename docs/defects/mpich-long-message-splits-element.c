// MPI_DOUBLE_INT and a struct of a double and an int have one signature.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { kCount = 5460 };
  static struct {
    int index;
    double value;
  } out[kCount];
  static struct {
    double value;
    int index;
  } in[kCount];
  MPI_Datatype record;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){8, 0},
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &record);
  MPI_Type_commit(&record);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int code = MPI_Sendrecv(out, kCount, record, 1 - rank, 0, in, kCount, MPI_DOUBLE_INT, 1 - rank, 0,
                          MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("expected code 0, observed %d\n", code);
  int wrong = code != MPI_SUCCESS;
  MPI_Finalize();
  return wrong;
}
