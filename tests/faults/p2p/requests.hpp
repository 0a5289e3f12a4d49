#pragma once

#include <functional>
#include <map>

#include "tests/faults/buffers.hpp"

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

}  // namespace fault
