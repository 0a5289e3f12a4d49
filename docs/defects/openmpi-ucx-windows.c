// Each argument is one call on a window, by rank 0 on rank 1.
// Run: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any OMPI_MCA_osc=ucx mpiexec -n 2 ./a.out shifted
// Run for openmpi-ucx-fetch-complex: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any OMPI_MCA_osc=ucx mpiexec -n 2 ./a.out complex
// Run for openmpi-ucx-get-spare-room: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any OMPI_MCA_osc=ucx mpiexec -n 2 ./a.out room
// Run for openmpi-ucx-dynamic-empty: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any OMPI_MCA_osc=ucx mpiexec -n 2 ./a.out empty
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static float memory[8] = {10, 10, 10, 10, 10, 10, 10, 10}, origin[8] = {1, 2, 3, 4, 5, 6, 7, 8};

int main(int argc, char** argv) {
  int rank, third = 2, wrong = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype shifted, spaced;
  MPI_Type_create_indexed_block(1, 1, &third, MPI_FLOAT, &shifted);
  MPI_Type_create_resized(MPI_FLOAT, 0, 2 * sizeof(float), &spaced);
  MPI_Type_commit(&shifted);
  MPI_Type_commit(&spaced);
  MPI_Win win;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_attach(win, memory, sizeof memory);
  MPI_Aint at;
  MPI_Get_address(memory, &at);
  MPI_Bcast(&at, 1, MPI_AINT, 1, MPI_COMM_WORLD);
  if (rank == 0) {
    float got[2], expected = 10;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    if (strcmp(argv[1], "shifted") == 0) {
      MPI_Accumulate(origin, 1, shifted, 1, at, 1, MPI_FLOAT, MPI_SUM, win);
      expected = 13;
    } else if (strcmp(argv[1], "complex") == 0) {
      MPI_Fetch_and_op(origin, got, MPI_C_FLOAT_COMPLEX, 1, at, MPI_SUM, win);
      expected = 11;
    } else if (strcmp(argv[1], "room") == 0) {
      MPI_Get(origin, 4, spaced, 1, at, 2, spaced, win);
    } else {
      MPI_Put(origin, 0, MPI_FLOAT, 1, at + sizeof memory, 0, MPI_FLOAT, win);
    }
    MPI_Win_flush(1, win);
    MPI_Get(got, 1, MPI_FLOAT, 1, at, 1, MPI_FLOAT, win);
    MPI_Win_unlock(1, win);
    printf("expected %g and 5, observed %g and %g\n", expected, got[0], origin[4]);
    wrong = got[0] != expected || origin[4] != 5;
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong;
}
