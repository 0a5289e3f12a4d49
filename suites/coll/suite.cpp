#include "suites/coll/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/coll/topics.hpp"
#include "suites/coll/trial.hpp"
#include "suites/kit/transcript.hpp"

namespace commtest::suites::coll {

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all;
  for (auto& topic : {barrier_cases(), movement_cases(), count_cases(), pending_cases()})
    append(all, topic);
  // A case makes hundreds of collective calls, and on a loaded machine each costs a time slice.
  for (auto& one : all) one.timeout_seconds = 120;
  mpi::yield_in(all);
  if (settings.large) append(all, large_cases());
  return all;
}

harness::Program program_for(const kit::StoredTrial& stored) {
  const Trial trial = Trial::restore(stored);
  return transcribe(stored.ranks(), [&](Stage& stage, int rank) {
    const Peers peers =
        stored.has("topology")
            ? make_topology(stage, stored.choice("topology", Topology::directed_graph),
                            stored.ranks(), rank)
            : peers_of(stored.communicator(stage, rank), "", stored.groups_of(rank), rank);
    if (!peers.groups.local.empty()) perform(stage, peers, trial);
  });
}

}  // namespace commtest::suites::coll
