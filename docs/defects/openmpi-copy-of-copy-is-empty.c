// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int keys;
  MPI_Info original, copy, second;
  MPI_Info_create(&original);
  MPI_Info_set(original, "key", "value");
  MPI_Info_dup(original, &copy);
  MPI_Info_dup(copy, &second);
  MPI_Info_get_nkeys(second, &keys);
  printf("expected 1 key, observed %d\n", keys);
  int wrong = keys != 1;
  MPI_Finalize();
  return wrong;
}
