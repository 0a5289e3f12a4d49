#pragma once

#include <optional>
#include <string>

#include "core/launch/options.hpp"
#include "core/launch/process.hpp"

namespace commtest::launch {

// The job that the user's own launcher started this process in, as its variables tell.
struct OuterJob {
  int rank = 0;
  std::optional<int> size;  // none if only MPI_Init can tell
  bool slurm_step = false;  // srun started it
  bool fault_tolerant = false;

  // It has one rank and the user asks for more, as in a script that srun started.
  bool is_shell_for(const Options& options) const { return size == 1 && options.asks_for_ranks(); }
};

std::optional<OuterJob> find_outer_job(const Environment& environment);

// The size of the scheduler's allocation: none outside one, 0 if only its launcher can tell.
std::optional<int> allocation_size(const Environment& environment);
bool allocation_has_several_tasks(const Environment& environment);
std::string scheduler_job_id(const Environment& environment);

}  // namespace commtest::launch
