// MPI_SHORT_INT and a struct of a short and an int have one signature.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { kCount = 11947 };
  static struct {
    short value;
    int index;
  } out[kCount], in[kCount];
  for (int i = 0; i < kCount; ++i) out[i].value = 1, out[i].index = 7;
  MPI_Datatype record;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_SHORT, MPI_INT},
                         &record);
  MPI_Type_commit(&record);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int code = MPI_Sendrecv(out, kCount, record, 0, 0, in, kCount, MPI_SHORT_INT, 0, 0,
                          MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  int arrived = 0;
  for (int i = 0; i < kCount; ++i) arrived += in[i].value == 1 && in[i].index == 7;
  printf("expected %d pairs, observed %d, with code %d\n", kCount, arrived, code);
  MPI_Finalize();
  return arrived != kCount;
}
