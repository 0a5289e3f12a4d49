// An all-to-all in place, with long blocks of 12-byte elements.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 683 };
  static struct {
    int index;
    double value;
  } data[2 * kCount];
  MPI_Datatype record;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){8, 0},
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &record);
  MPI_Type_commit(&record);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int code = MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, kCount, record, MPI_COMM_WORLD);
  printf("expected code 0, observed %d\n", code);
  int wrong = code != MPI_SUCCESS;
  MPI_Finalize();
  return wrong;
}
