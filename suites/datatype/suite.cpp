#include "suites/datatype/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/datatype/topics.hpp"
#include "suites/datatype/trial.hpp"
#include "suites/kit/transcript.hpp"

namespace commtest::suites::datatype {

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all;
  for (auto& topic : {sweep_cases(), lifetime_cases(), address_cases(), fortran_cases()})
    append(all, topic);
  mpi::yield_in(all);
  if (settings.large) append(all, large_cases());
  return all;
}

harness::Program program_for(const kit::StoredTrial& stored) {
  const Trial trial = Trial::restore(stored);
  const int ranks = trial.needs_other_ranks() ? stored.ranks() : 1;
  return transcribe(ranks, [&](Stage& stage, int rank) { perform(stage, trial, rank, ranks); });
}

}  // namespace commtest::suites::datatype
