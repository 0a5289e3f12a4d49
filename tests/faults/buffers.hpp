#pragma once

#include <vector>

#include "tests/faults/fault.hpp"

namespace fault {

inline MPI_Aint bytes_of(MPI_Count count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return count * size;
}

inline bool is_dense(MPI_Datatype type) {
  MPI_Aint lb = 0, extent = 0, true_lb = 0, true_extent = 0;
  PMPI_Type_get_extent(type, &lb, &extent);
  PMPI_Type_get_true_extent(type, &true_lb, &true_extent);
  return true_lb == 0 && extent == true_extent && extent == bytes_of(1, type);
}

inline std::vector<char> packed(const void* buffer, int count, MPI_Datatype type) {
  std::vector<char> data(bytes_of(count, type));
  int position = 0;
  PMPI_Pack(buffer, count, type, data.data(), data.size(), &position, MPI_COMM_SELF);
  return data;
}

}  // namespace fault
