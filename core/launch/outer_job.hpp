#pragma once

#include <sched.h>

#include <optional>
#include <string>
#include <vector>

#include "core/launch/options.hpp"
#include "core/launch/process.hpp"

namespace commtest::launch {

// The job that the user's own launcher started this process in, as its variables tell.
struct OuterJob {
  int rank = 0;
  int size = 1;
  bool slurm_step = false;  // srun started it
  bool fault_tolerant = false;

  // It has one rank and the user asks for more, as in an interactive shell that srun started.
  bool is_shell_for(const Options& options) const { return size == 1 && options.asks_for_ranks(); }
};

std::optional<OuterJob> find_outer_job(const Environment& environment);

// The size of the scheduler's allocation: none outside one, 0 if only its launcher can tell.
std::optional<int> allocation_size(const Environment& environment);
std::string scheduler_job_id(const Environment& environment);

// These look at the processes above this one, so they come before the driver leaves them.
std::string nearest_launcher();  // the path of the launcher or its daemon; empty if there is none
std::vector<std::string> outer_launchers_settings();  // the user's flags, for inner launchers
std::optional<cpu_set_t> outer_launchers_cpus();
Environment environment_for_inner_launcher();

// What those keep of the launcher's arguments, and of a rank's variables.
std::vector<std::string> settings_among(const std::vector<std::string>& launcher_arguments);
Environment without_job_variables(const Environment& environment);

// The user's settings of the MPI library, for the report.
Environment mpi_settings(const Environment& environment);

}  // namespace commtest::launch
