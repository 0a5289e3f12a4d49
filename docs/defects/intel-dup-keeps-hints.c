// Duplicates a communicator that has a hint, and gives an empty info object.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Info hint, empty, shown;
  MPI_Info_create(&hint);
  MPI_Info_create(&empty);
  MPI_Info_set(hint, "mpi_assert_no_any_tag", "true");
  MPI_Comm parent, child;
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, hint, &parent);
  MPI_Comm_dup_with_info(parent, empty, &child);
  MPI_Comm_get_info(child, &shown);
  char value[16] = "false";
  int found;
  MPI_Info_get(shown, "mpi_assert_no_any_tag", 15, value, &found);
  printf("expected false, observed %s\n", value);
  MPI_Finalize();
  return strcmp(value, "false") != 0;
}
