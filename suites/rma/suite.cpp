#include "suites/rma/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/kit/transcript.hpp"
#include "suites/rma/exchange.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all;
  for (auto& topic : {sweep_cases(), active_cases(), passive_cases(), request_cases(),
                      atomic_cases(), attach_cases(), query_cases(), window_cases(), error_cases()})
    append(all, topic);
  mpi::yield_in(all);
  if (settings.large) append(all, large_cases());
  return all;
}

harness::Program program_for(const kit::StoredTrial& stored) {
  const Trial trial = Trial::restore(stored);
  return transcribe(stored.ranks(), [&](Stage& stage, int rank) {
    const Operand comm = stored.communicator(stage, rank);
    const Communicator groups = stored.groups_of(rank);
    if (groups.local.empty()) return;
    const StagedWindow window(stage, trial.window, comm, groups.rank_of(rank),
                              static_cast<int>(groups.local.size()));
    perform(stage, trial, window);
    window.free();
  });
}

}  // namespace commtest::suites::rma
