#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/algorithms/algorithm.hpp"
#include "core/launch/plan.hpp"
#include "core/launch/verdict.hpp"

// Running cases with algorithms forced.
namespace commtest::algorithms {

// Why a case is unsupported under a component whose hardware is missing.
constexpr const char* kDoesNotStart = "the library does not start with them here";

// Some cases under one pack, and what came of them.
struct ForcedRun {
  Pack pack;
  std::set<int> cases;  // among the work's

  std::map<int, report::CaseResult> results;  // `not-run`, with the reason, if it had no job
  std::set<const Algorithm*> replaced;        // the library said that it used another
  std::string late_failure;                   // how a job failed after its last case, if one did
};
using ForcedRuns = std::vector<ForcedRun>;

// Those of the pack that the case sweeps.
Pack swept_by(const harness::Case& test, const Pack& pack);

// Whether it is a failure that no record describes. That a baseline has it says nothing of whose it
// is, so the study treats it as the run that made the baseline did.
bool is_unexplained(const harness::Problem& problem);

// `unforced` has the result of each of the work's cases without any forcing. A function in which
// one ended its job then is left out of it, and the defects that showed then need no further
// witness. Every job comes once in each of the work's rounds.
launch::Plan plan_for(const ForcedRuns& forced_runs, const launch::Work& work,
                      const std::vector<report::CaseResult>& unforced,
                      const harness::Variant& ordinary, int ranks);

// Keeps the results of that plan in the forced runs. Each problem gets the algorithm behind its
// call.
class ForcedRecorder : public launch::ResultObserver {
 public:
  ForcedRecorder(const launch::Work& work, ForcedRuns& forced_runs, report::Report& report)
      : work_(work), forced_runs_(forced_runs), report_(report) {}

  void job_starting(const harness::Variant& variant) override;
  bool expects_output(std::string_view line) override;
  void finished(const launch::Slot& slot, const launch::CaseRun& run,
                const std::vector<harness::Host>& hosts) override;
  void abandoned(const launch::Slot& slot, const std::string& reason) override;
  void job_failed(const std::string& message) override;
  void job_failed_after(const launch::Slot& last, const std::string& message) override;

 private:
  void add_run(const launch::Slot& slot, report::CaseResult run);

  const launch::Work& work_;
  ForcedRuns& forced_runs_;
  report::Report& report_;
  std::map<std::pair<int, int>, launch::Repeats> runs_;  // by forced run and case
};

}  // namespace commtest::algorithms
