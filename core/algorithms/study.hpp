#pragma once

#include <functional>
#include <vector>

#include "core/algorithms/forced_run.hpp"

// What --algorithms and --components do after the ordinary run. A launch for each algorithm would
// take too long, so a screen forces one for every collective at once. What fails there in a new way
// runs again with each suspect alone, and only that can blame an algorithm.
namespace commtest::algorithms {

using RunForced = std::function<void(ForcedRuns&)>;

struct Study {
  ForcedRuns screen;
  ForcedRuns alone;
  Pack relevant;  // those that some case sweeps, whether or not they suit the job
  bool is_of_components = false;
};

// `all` has algorithms or components, and is not empty. `unforced` has the ordinary result of each
// case.
Study make_study(const Algorithms& all, const launch::Work& work,
                 const std::vector<report::CaseResult>& unforced, const report::Run& run,
                 const RunForced& run_forced);

// Whether the case fails in this call and in this way with nothing forced, too.
bool shows_unforced(const harness::Problem& problem, const report::CaseResult& unforced);

// Whether the problem may be the algorithm's own, and no entry says so.
bool needs_confirming(const harness::Problem& problem, const report::CaseResult& unforced);

// Adds what the study found to the results of the cases, and an account of each algorithm to the
// report.
void conclude(const Study& study, const harness::Cases& cases,
              const std::vector<report::CaseResult>& unforced, report::Report& report);

}  // namespace commtest::algorithms
