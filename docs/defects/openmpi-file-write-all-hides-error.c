// The system refuses writes past 4 GiB here, as a full disk would refuse any.
// Run: mpiexec -n 4 ./a.out
// Run for openmpi-fcoll-hides-errors: OMPI_MCA_fcoll=vulcan mpiexec -n 2 ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  struct rlimit limit = {1LL << 32, 1LL << 32};
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
  int count = 0;
  MPI_Status status;
  MPI_Offset offset = (1LL << 32) + rank * sizeof(int);
  int code = MPI_File_write_at_all(file, offset, &rank, 1, MPI_INT, &status);
  if (code == MPI_SUCCESS) MPI_Get_count(&status, MPI_INT, &count);
  int wrong = MPI_File_close(&file) == MPI_SUCCESS && count == 1;
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  printf("%s rank was told\n", wrong ? "no" : "some");
  MPI_Finalize();
  return wrong;
}
