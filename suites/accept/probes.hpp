#pragma once

#include <vector>

#include "core/accept/model.hpp"
#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"

// One rank's part in a probe. The result holds what this rank saw, and no pair.
namespace commtest::suites::accept {

struct Exchange {
  // World ranks, all of which make the same call. Each of one host has its partner at the same
  // place among those of the other.
  std::vector<int> low;
  std::vector<int> high;
  int serial = 0;           // keeps the leftovers of an abandoned exchange from matching
  bool timed = false;       // if not, one small and one large message each way
  double patience = 0;      // seconds to wait for any one message
  double load_seconds = 0;  // if above 0, only the bandwidth of all ranks, for that long
};

// Latency and bandwidth from the partner to this rank, on the first rank of each host; then the
// bandwidth of all ranks in both directions at once. Every byte is verified.
commtest::accept::Measurement probe_link(harness::Context& t, const Exchange& exchange);

// That this rank has received in all of those.
std::int64_t received_payload_bytes();

// Collective over `ranks`, those of this host: local reductions, and an allreduce among them.
commtest::accept::Measurement probe_host(harness::Context& t, const std::vector<int>& ranks);

// Collective over `ranks`: point-to-point messages, broadcast, allreduce, allgather and alltoall,
// small and large, at least once and for about `seconds`. Unless `shift` is 0, the same again with
// the ranks renumbered by that much, so that what follows a rank does not seem to follow a host.
commtest::accept::Measurement probe_traffic(harness::Context& t, const RankSet& ranks, int shift,
                                            double seconds);

// Unlike a split, this sends nothing to other ranks.
mpi::Comm communicator_of(harness::Context& t, const std::vector<int>& ranks);

}  // namespace commtest::suites::accept
