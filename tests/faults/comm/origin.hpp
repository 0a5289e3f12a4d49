#pragma once

#include <map>

#include "tests/faults/fault.hpp"

namespace fault {

// How a communicator came about, where a defect shows only in a later query.
enum class Origin { kDup, kIdup, kFromGroup, kCartSub, kSubOfSub };

inline std::map<MPI_Comm, Origin> origins;

inline int made_by(Origin origin, int code, const MPI_Comm* made) {
  if (code == MPI_SUCCESS && *made != MPI_COMM_NULL) origins[*made] = origin;
  return code;
}

inline bool came_from(Origin origin, MPI_Comm comm) {
  return origins.contains(comm) && origins.at(comm) == origin;
}

inline bool is_inter(MPI_Comm comm) {
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  return inter != 0;
}

}  // namespace fault
