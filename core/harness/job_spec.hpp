#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/harness/settings.hpp"

namespace commtest::harness {

// The first argument of a worker that the driver launched. The rest, joined, is its JobSpec.
constexpr std::string_view kWorkerArgument = "worker";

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
};

std::string encode(const JobSpec& spec);
JobSpec decode_spec(std::string_view text);

}  // namespace commtest::harness
