#include "suites/p2p/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/kit/transcript.hpp"
#include "suites/p2p/topics.hpp"
#include "suites/p2p/trial.hpp"

namespace commtest::suites::p2p {

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all;
  for (auto& topic :
       {sweep_cases(), mode_cases(), matching_cases(), completion_cases(), completion_error_cases(),
        request_cases(), status_cases(), partitioned_cases()}) {
    append(all, topic);
  }
  mpi::yield_in(all);
  if (settings.large) append(all, large_cases());
  return all;
}

harness::Program program_for(const kit::StoredTrial& stored) {
  const Trial trial = Trial::restore(stored);
  return transcribe(stored.ranks(), [&](Stage& stage, int rank) {
    const Operand comm = stored.communicator(stage, rank);
    const Communicator groups = stored.groups_of(rank);
    if (!groups.local.empty()) perform(stage, trial, comm, trial.route(groups, rank));
  });
}

}  // namespace commtest::suites::p2p
