// A datatype may be freed while a call that uses it is in flight.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  int data[4] = {1, -1, 2, -1}, found[2] = {0};
  MPI_Datatype type;
  MPI_Type_vector(2, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Request request;
  MPI_File_iwrite_at_all(file, rank * sizeof found, data, 1, type, &request);
  MPI_Type_free(&type);
  MPI_Type_vector(2, 1, 3, MPI_SHORT, &type);
  MPI_Type_commit(&type);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_read_at(file, rank * sizeof found, found, 2, MPI_INT, MPI_STATUS_IGNORE);
  printf("expected 2, observed %d\n", found[1]);
  int wrong = found[1] != 2;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
