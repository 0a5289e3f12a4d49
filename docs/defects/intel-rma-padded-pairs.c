// MPI_MAXLOC onto 35 elements of MPI_DOUBLE_INT, on a window over MPI_Alloc_mem.
// Run: mpiexec -n 2 ./a.out
// Run for intel-rma-padded-pairs-across-hosts: mpiexec -n 2 --host a,b ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, wrong = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct {
    double value;
    int index;
  } *target, origin[35], result[35];
  MPI_Alloc_mem(sizeof origin, MPI_INFO_NULL, &target);
  for (int i = 0; i < 35; ++i)
    target[i].value = target[i].index = -1, origin[i].value = origin[i].index = i + 1;
  MPI_Win win;
  MPI_Win_create(target, sizeof origin, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Get_accumulate(origin, 35, MPI_DOUBLE_INT, result, 35, MPI_DOUBLE_INT, 1 - rank, 0, 35,
                     MPI_DOUBLE_INT, MPI_MAXLOC, win);
  MPI_Win_fence(0, win);
  for (int i = 0; i < 35; ++i) wrong += target[i].value != i + 1 || target[i].index != i + 1;
  printf("%d elements are wrong\n", wrong);
  MPI_Finalize();
  return wrong != 0;
}
