#pragma once

#include "core/harness/case.hpp"
#include "core/harness/job_spec.hpp"
#include "core/harness/outcome.hpp"
#include "core/worker/watchdog.hpp"

namespace commtest::worker {

struct RankResult {
  harness::Outcome outcome;
  RankSet victims;
};

// Runs one case on this rank. A victim does not return.
RankResult run_case(const harness::Case& test, const harness::JobSpec& spec,
                    const harness::Progress& progress, int size, Watchdog& watchdog);

}  // namespace commtest::worker
