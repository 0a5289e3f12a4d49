#include "core/mpi/ulfm.hpp"

namespace commtest::mpi {

bool fault_tolerance_is_off() {
#ifdef MPIX_FT
  int* enabled = nullptr;
  int found = 0;
  PMPI_Comm_get_attr(MPI_COMM_WORLD, MPIX_FT, static_cast<void*>(&enabled), &found);
  return found != 0 && *enabled == 0;
#else
  return false;
#endif
}

}  // namespace commtest::mpi
