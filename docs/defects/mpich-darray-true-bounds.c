// This process gets rows 5 to 8 of columns 1, 4 and 7, so its data lies in bytes 46 to 79.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int block = MPI_DISTRIBUTE_BLOCK, cyclic = MPI_DISTRIBUTE_CYCLIC,
            any = MPI_DISTRIBUTE_DFLT_DARG;
  MPI_Datatype part;
  MPI_Aint lb, extent;
  MPI_Type_create_darray(6, 4, 3, (int[]){1, 9, 9}, (int[]){cyclic, block, cyclic},
                         (int[]){3, any, any}, (int[]){1, 2, 3}, MPI_ORDER_C, MPI_CHAR, &part);
  MPI_Type_get_true_extent(part, &lb, &extent);
  printf("expected 46 and 34, observed %ld and %ld\n", (long)lb, (long)extent);
  int wrong = lb != 46 || extent != 34;
  MPI_Finalize();
  return wrong;
}
