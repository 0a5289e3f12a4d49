#pragma once

#include <optional>
#include <vector>

#include "core/launch/work.hpp"

// Which case runs in which job. Nothing here starts anything.
namespace commtest::launch {

// Whose held trials a job runs; nobody's in an ordinary one.
struct Witness {
  std::string defect;
  std::string function;  // empty for all

  bool empty() const { return defect.empty(); }
  auto operator<=>(const Witness&) const = default;
};

// The work of one job.
struct Batch {
  std::vector<Slot> slots;
  int variant = 0;             // among the plan's
  bool shares_cores = false;   // with other jobs
  bool quiet = false;          // nothing else may run beside it
  bool isolated = false;       // its last case answers for MPI_Finalize
  bool home = false;           // it cannot be started again, and the run ends if it stops short
  bool apart = false;          // the jobs beside it are on other hosts
  bool describes_run = false;  // as in JobSpec
  bool erroneous = false;      // its cases have Effect::erroneous
  bool spawns = false;         // its cases have Needs::spare_slot
  bool paired = false;  // it takes turns with the job beside it, and trouble in either ends both
  std::map<std::string, std::string> suite_options;  // in place of the work's
  std::set<std::string> forced_calls;                // these as in harness::TrialPlan
  std::vector<harness::TrialPattern> left_out;
  Witness witness;
  int series = 0;                       // TrialTracker's
  std::vector<std::string> algorithms;  // those that its variant forces
  std::set<std::string> witnessed;  // the ids of defects that earlier jobs of the run have shown
  std::optional<double> known_hang_seconds;  // the deadline, while a record expects a hang
};

struct Situation {
  harness::Variant variant;   // of an ordinary job
  bool has_home_job = false;  // the user's own job, or the single one of --in-place
  bool home_is_fault_tolerant = false;
  bool can_start_jobs = true;
};

struct Plan {
  std::vector<harness::Variant> variants;
  std::optional<Batch> home;  // perhaps with no slots: the user's ranks wait for it all the same
  std::vector<Batch> fresh;
  std::vector<Unrunnable> unrunnable;
};

// Few jobs like `model` that run these slots, in the order in which to start them.
std::vector<Batch> fresh_jobs(const std::vector<Slot>& slots, const Work& work,
                              const known::PlannedJob& job, const Batch& model);

Plan make_plan(const Work& work, const Situation& situation);

}  // namespace commtest::launch
