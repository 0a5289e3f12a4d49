// Each rank sends 4096 ints, which the root receives as one element.
// Run: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_gather_algorithm=linear_sync OMPI_MCA_coll_tuned_gather_algorithm_segmentsize=8192 mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

enum { kInts = 4096 };
static int sent[kInts], gathered[2 * kInts];

int main(int argc, char** argv) {
  MPI_Datatype block;
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Type_contiguous(kInts, MPI_INT, &block);
  MPI_Type_commit(&block);
  const int code = MPI_Gather(sent, kInts, MPI_INT, gathered, 1, block, 0, MPI_COMM_WORLD);
  if (code != MPI_SUCCESS) {
    printf("MPI_Gather returned %d\n", code);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
