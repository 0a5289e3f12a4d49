// In atomic mode, a read sees all of a write or none of it.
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
  enum { INTS = 8192 };
  static int data[INTS];
  MPI_Datatype gaps;
  MPI_Type_vector(INTS / 512, 512, 1536, MPI_INT, &gaps);
  MPI_Type_commit(&gaps);
  MPI_File_set_view(file, 0, MPI_INT, gaps, "native", MPI_INFO_NULL);
  MPI_File_set_atomicity(file, 1);
  int wrong = 0;
  for (int round = 0; round < 2000 && !wrong; round++) {
    for (int i = 0; i < INTS; i++) data[i] = rank + 1;
    MPI_File_write_at(file, 0, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
    for (int i = 0; i < INTS; i++) wrong |= data[i] != data[0];
  }
  printf("%s read was torn\n", wrong ? "a" : "no");
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
