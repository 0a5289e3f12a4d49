#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/harness/settings.hpp"
#include "core/harness/start.hpp"
#include "core/harness/trial_gate.hpp"
#include "core/support/json_fwd.hpp"

namespace commtest::harness {

// Hydra ends a job whose rank 0 lets a pipe fill up.
constexpr std::size_t kInputPieceBytes = 32768;

// What the driver tells the workers of one job.
struct JobSpec {
  struct Step {
    std::string case_id;
    double timeout_seconds = 0;
    Progress progress;
  };

  std::string token;  // marks journal lines; in place it also names the driver's socket
  Settings settings;
  std::vector<Step> steps;
  double start_seconds = 0;     // for the launcher and MPI_Init
  double finalize_seconds = 0;  // for MPI_Finalize
  Start start = Start::init;
  bool verbose = false;  // ranks that cannot reach the driver print to the launcher at once
  // The id of the first step, if it is to run straight after MPI_Init. The harness's own traffic
  // would hang on a dead link before such a case could name it.
  std::string roll_call;
  bool describes_run = false;     // its hello also has facts for the report
  std::set<std::string> carried;  // as in Variant
  // If not 0, this is only the beginning of the spec. The whole has this length, and rank 0 asks
  // for it on its standard input, in pieces of kInputPieceBytes.
  std::size_t bytes_on_input = 0;
  TrialPlan trials;
};

COMMTEST_DECLARE_JSON(JobSpec);

}  // namespace commtest::harness
