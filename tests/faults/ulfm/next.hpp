#pragma once

#include <dlfcn.h>

#include "core/mpi/ulfm.hpp"
#include "tests/faults/fault.hpp"

// The library's own function. It is looked up at run time, so that this layer also builds against
// an MPI without ULFM, where no case calls it.
#define NEXT(function) \
  reinterpret_cast<decltype(+commtest::function)>(dlsym(RTLD_NEXT, "P" #function))

namespace fault {

inline int class_of(int code) {
  int result = code;
  if (code != MPI_SUCCESS) PMPI_Error_class(code, &result);
  return result;
}

inline bool is_inter(MPI_Comm comm) {
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  return inter != 0;
}

inline bool is_revoked(MPI_Comm comm) {
  int revoked = 0;
  NEXT(MPIX_Comm_is_revoked)(comm, &revoked);
  return revoked != 0;
}

inline int failed_count(MPI_Comm comm) {
  MPI_Group failed = MPI_GROUP_NULL;
  int count = 0;
  NEXT(MPIX_Comm_get_failed)(comm, &failed);
  PMPI_Group_size(failed, &count);
  PMPI_Group_free(&failed);
  return count;
}

}  // namespace fault
