// Both datatypes have gaps, and 64 KiB ends in the middle of a double.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  enum { N = 5462 };
  static struct {
    double value;
    int index;
  } out[N];
  static struct {
    int index;
    double value;
  } in[N];
  int lengths[2] = {1, 1};
  MPI_Aint places[2] = {8, 0};
  MPI_Datatype fields[2] = {MPI_DOUBLE, MPI_INT}, record;
  MPI_Type_create_struct(2, lengths, places, fields, &record);
  MPI_Type_commit(&record);
  out[N - 1].index = 7;
  MPI_Request request;
  MPI_Iallgather(out, N, MPI_DOUBLE_INT, in, N, record, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("the last index: expected 7, observed %d\n", in[N - 1].index);
  int wrong = in[N - 1].index != 7;
  MPI_Finalize();
  return wrong;
}
