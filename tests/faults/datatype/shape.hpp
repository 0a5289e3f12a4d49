#pragma once

#include <map>
#include <vector>

#include "tests/faults/fault.hpp"

namespace fault {

struct Shape {
  int size = 0, integers = 0, addresses = 0, types = 0, combiner = MPI_COMBINER_NAMED;
  MPI_Aint lb = 0, extent = 0, true_lb = 0, true_extent = 0;

  explicit Shape(MPI_Datatype type) {
    PMPI_Type_size(type, &size);
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    PMPI_Type_get_extent(type, &lb, &extent);
    PMPI_Type_get_true_extent(type, &true_lb, &true_extent);
  }
  bool derived() const { return combiner != MPI_COMBINER_NAMED; }
  MPI_Aint true_ub() const { return true_lb + true_extent; }
};

// For a type that was built wrongly, the type that answers when it is decoded.
inline std::map<MPI_Datatype, MPI_Datatype> decoded_as;

inline MPI_Datatype for_decoding(MPI_Datatype type) {
  const auto found = decoded_as.find(type);
  return found == decoded_as.end() ? type : found->second;
}

}  // namespace fault
