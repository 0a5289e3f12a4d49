#pragma once

#include <functional>
#include <map>
#include <vector>

#include "tests/faults/fault.hpp"

#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
#define FAULT_HAS_MPI4_REQUESTS
#endif

namespace fault {

// What the layer knows of a request, until it is completed for good or freed.
struct Tracked {
  bool persistent = false;
  int starts = 0;
  bool cancelled = false;
  std::function<void(int start)> on_start;
  std::function<void(MPI_Status&)> on_status;
  std::function<void(int partition)> on_ready;
};

inline std::map<MPI_Request, Tracked> tracked;

// Nothing is tracked while no misbehaviour is chosen.
inline int track(int code, const MPI_Request* request, Tracked known) {
  static const bool chosen = std::getenv("COMMTEST_FAULT") != nullptr;
  if (chosen && code == MPI_SUCCESS) tracked[*request] = std::move(known);
  return code;
}

inline Tracked* find_tracked(MPI_Request request) {
  const auto found = tracked.find(request);
  return found == tracked.end() ? nullptr : &found->second;
}

inline Tracked persistent_request() {
  Tracked known;
  known.persistent = true;
  return known;
}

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
