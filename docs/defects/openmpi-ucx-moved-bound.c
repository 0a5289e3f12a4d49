// The datatype has no gaps, and its data begins 8 bytes past its lower bound.
// Run: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any OMPI_MCA_pml=ucx mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank, third = 2, out[5] = {0, 1, 2, 3, 4}, in[3];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype shifted, type;
  MPI_Type_create_indexed_block(1, 1, &third, MPI_INT, &shifted);
  MPI_Type_create_resized(shifted, 0, sizeof(int), &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv(out, 3, type, 1 - rank, 0, in, 3, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  printf("expected 2 3 4, observed %d %d %d\n", in[0], in[1], in[2]);
  MPI_Finalize();
  return in[0] != 2 || in[1] != 3 || in[2] != 4;
}
