// Run: OMPI_MCA_io=^ompio mpiexec -n 1 ./a.out
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_Request request;
  MPI_File_open(MPI_COMM_WORLD, "repro.dat",
                MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_iwrite_all(file, &argc, 1, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  return MPI_Finalize();
}
