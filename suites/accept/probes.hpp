#pragma once

#include <vector>

#include "core/accept/model.hpp"
#include "core/harness/context.hpp"

// One rank's part in a probe. The result holds what this rank saw, and no pair.
namespace commtest::suites::accept {

struct Exchange {
  int partner = 0;      // a world rank, which makes the same call
  int serial = 0;       // keeps the leftovers of an abandoned exchange from matching
  bool timed = false;   // if not, one small and one large message each way
  double patience = 0;  // seconds to wait for any one message
};

// Latency and bandwidth from the partner to this rank, with every byte verified.
commtest::accept::Measurement probe_link(harness::Context& t, const Exchange& exchange);

// Collective over `ranks`, those of this host: local reductions, and an allreduce among them.
commtest::accept::Measurement probe_host(harness::Context& t, const std::vector<int>& ranks);

}  // namespace commtest::suites::accept
