#pragma once

#include <string>
#include <vector>

#include "core/harness/settings.hpp"
#include "core/support/json_fwd.hpp"

namespace commtest::harness {

// What the driver tells the workers of one job.
struct JobSpec {
  struct Step {
    std::string case_id;
    double timeout_seconds = 0;
  };

  std::string token;  // marks journal lines; in place it also names the driver's socket
  Settings settings;
  std::vector<Step> steps;
  double start_seconds = 0;     // for the launcher and MPI_Init
  double finalize_seconds = 0;  // for MPI_Finalize
  bool threads = false;
  // For a rank that has no steps, or none yet: the case with Effect::opens that its peers run.
  std::string opening_case;
};

COMMTEST_DECLARE_JSON(JobSpec);

}  // namespace commtest::harness
