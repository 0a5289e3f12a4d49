// Misbehaviour of the clock.
#include <unistd.h>

#include <ctime>

#include "tests/faults/fault.hpp"

using namespace fault;

namespace {

// Legal only where MPI_WTIME_IS_GLOBAL is false, as it is in Open MPI.
constexpr const char* kCoarse = "clock-is-coarse-and-local";
constexpr double kTick = 1.0 / 1024;  // its multiples are exact

}  // namespace

double MPI_Wtime() {
  if (active("clock-counts-processor-time")) {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  }
  if (!active(kCoarse)) return PMPI_Wtime();
  static const double origin = 1e9 + 1e3 * (getpid() % 1000);
  const auto ticks = static_cast<long long>(PMPI_Wtime() / kTick);
  return origin + static_cast<double>(ticks) * kTick;
}

double MPI_Wtick() { return active(kCoarse) ? kTick : PMPI_Wtick(); }
