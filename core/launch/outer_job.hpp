#pragma once

#include <sched.h>

#include <optional>
#include <string>
#include <vector>

#include "core/launch/process.hpp"

namespace commtest::launch {

// The job that the user's own launcher started this process in, as its variables tell.
struct OuterJob {
  int rank = 0;
  int size = 1;
  bool slurm_step = false;  // srun started it
  bool fault_tolerant = false;
};

std::optional<OuterJob> find_outer_job(const Environment& environment);

// The size of the scheduler's allocation: none outside one, 0 if only its launcher can tell.
std::optional<int> allocation_size(const Environment& environment);
std::string scheduler_job_id(const Environment& environment);

// What the user gave the outer launcher, for the inner ones.
struct Inheritance {
  std::vector<std::string> flags;
  Environment environment;        // the whole environment of an inner launcher
  std::optional<cpu_set_t> cpus;  // the outer launcher's own, since it has bound this rank
};

// From this process and the launcher above it.
Inheritance inherit_from_outer_launcher();

// The two halves of that, given the launcher's arguments and a rank's variables.
std::vector<std::string> settings_among(const std::vector<std::string>& launcher_arguments);
Environment without_job_variables(const Environment& environment);

// The user's settings of the MPI library, for the report.
Environment mpi_settings(const Environment& environment);

}  // namespace commtest::launch
