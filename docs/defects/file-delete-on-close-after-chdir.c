// The file that was opened must go, and its namesake in the new folder must stay.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_File file;
  mkdir("inner", 0700);
  fclose(fopen("inner/test.dat", "w"));
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  if (chdir("inner") != 0) return 2;
  MPI_File_close(&file);
  if (chdir("..") != 0) return 2;
  int is_left = remove("test.dat") == 0, is_lost = remove("inner/test.dat") != 0;
  rmdir("inner");
  printf("the file is left: %d; its namesake is lost: %d\n", is_left, is_lost);
  int wrong = is_left || is_lost;
  MPI_Finalize();
  return wrong;
}
