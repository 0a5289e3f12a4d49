// The system refuses writes past 4 GiB here, as a full disk would refuse any.
// Run: mpiexec -n 1 ./a.out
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
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Request request;
  int code = MPI_File_iwrite_at(file, offset, &rank, 1, MPI_INT, &request);
  if (code == MPI_SUCCESS) code = MPI_Wait(&request, &status);
  if (code == MPI_SUCCESS) MPI_Get_count(&status, MPI_INT, &count);
  int wrong = MPI_File_close(&file) == MPI_SUCCESS && count == 1;
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  printf("%s rank was told\n", wrong ? "no" : "some");
  MPI_Finalize();
  return wrong;
}
