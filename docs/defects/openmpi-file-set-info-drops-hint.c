// The hint may keep its value or take the new one.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  MPI_Info info, used;
  MPI_Info_create(&info);
  MPI_Info_set(info, "cb_buffer_size", "65536");
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, info, &file);
  char value[64];
  int before, after;
  MPI_File_get_info(file, &used);
  MPI_Info_get(used, "cb_buffer_size", 63, value, &before);
  MPI_Info_set(info, "cb_buffer_size", "131072");
  MPI_File_set_info(file, info);
  MPI_File_get_info(file, &used);
  MPI_Info_get(used, "cb_buffer_size", 63, value, &after);
  printf("the hint is reported: %d before, %d after\n", before, after);
  int wrong = before && !after;
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
