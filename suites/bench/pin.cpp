#include "suites/bench/pin.hpp"

#include <algorithm>
#include <vector>

#include "core/mpi/comms.hpp"

namespace commtest::suites::bench {
namespace {

struct Place {
  cpu_set_t allowed;
  int core;
};

// Each rank stays where the kernel put it, unless a lower rank is there.
void spread(std::vector<Place>& places) {
  cpu_set_t unused = places.front().allowed;
  std::vector<Place*> displaced;
  for (Place& place : places) {
    if (!CPU_ISSET(place.core, &unused)) displaced.push_back(&place);
    CPU_CLR(place.core, &unused);
  }
  int core = 0;
  for (Place* place : displaced) {
    while (!CPU_ISSET(core, &unused)) ++core;
    place->core = core++;
  }
}

}  // namespace

Pin::Pin(MPI_Comm host) {
  Place own{.core = sched_getcpu()};
  sched_getaffinity(0, sizeof own.allowed, &own.allowed);
  const int ranks = mpi::size_of(host);
  std::vector<Place> places(ranks);
  PMPI_Allgather(&own, sizeof own, MPI_BYTE, places.data(), sizeof own, MPI_BYTE, host);
  const auto alike = [&](const Place& place) { return CPU_EQUAL(&place.allowed, &own.allowed); };
  if (ranks == 1 || ranks > CPU_COUNT(&own.allowed) || !std::ranges::all_of(places, alike)) return;

  spread(places);
  cpu_set_t only{};
  CPU_SET(places[mpi::rank_in(host)].core, &only);
  if (sched_setaffinity(0, sizeof only, &only) == 0) before_ = own.allowed;
}

Pin::~Pin() {
  if (before_) sched_setaffinity(0, sizeof *before_, &*before_);
}

}  // namespace commtest::suites::bench
