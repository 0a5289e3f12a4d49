#include "core/launch/outer_job.hpp"

#include <unistd.h>

#include <charconv>
#include <fstream>
#include <iterator>

#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

std::optional<int> number(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  if (found == environment.end()) return std::nullopt;
  const std::string& text = found->second;
  int value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return {};
  return value;
}

std::string value_of(const Environment& environment, const std::string& name) {
  return environment.contains(name) ? environment.at(name) : "";
}

// The shell of `srun --pty` gives each command a process group of its own. SLURM_PTY_PORT alone is
// no proof, since steps that are started from that shell inherit it.
bool is_typed_into_step(const Environment& environment) {
  const auto task = number(environment, "SLURM_TASK_PID");
  return environment.contains("SLURM_PTY_PORT") && number(environment, "SLURM_PROCID") == 0 &&
         task && getpgid(*task) != getpgrp();
}

}  // namespace

std::optional<OuterJob> find_outer_job(const Environment& environment) {
  // A batch script and the shell of salloc are steps too, but their ids do not fit an int.
  const bool in_step = number(environment, "SLURM_STEP_ID").has_value();
  const bool by_hydra = environment.contains("MPI_LOCALRANKID");
  const bool by_pmix = environment.contains("PMIX_NAMESPACE") &&
                       !value_of(environment, "PMIX_NAMESPACE").starts_with("slurm");
  const bool by_srun = in_step && !by_hydra && !by_pmix;
  const auto job = [&](const char* rank, const char* size) -> std::optional<OuterJob> {
    const auto own = number(environment, rank);
    if (!own) return std::nullopt;
    return OuterJob{*own, number(environment, size), false,
                    matches_any(value_of(environment, "OMPI_MCA_mpi_ft_enable"), {"1", "true"})};
  };
  if (auto found = job("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE")) return found;
  if (by_srun && is_typed_into_step(environment)) return std::nullopt;
  auto found = job("PMI_RANK", "PMI_SIZE");
  if (!found && environment.contains("PMI_PORT")) found = job("PMI_ID", "PMI_SIZE");
  if (!found && by_pmix) found = job("PMIX_RANK", "PMI_SIZE");
  if (!found) found = job("PALS_RANKID", "PMI_SIZE");
  if (!found && by_srun) found = job("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");
  if (found) found->slurm_step = by_srun;
  return found;
}

std::optional<int> allocation_size(const Environment& environment) {
  if (scheduler_job_id(environment).empty()) return std::nullopt;
  for (const char* name : {"SLURM_NTASKS", "PBS_NP", "LSB_DJOB_NUMPROC"}) {
    if (const auto size = number(environment, name)) return size;
  }
  return 0;
}

bool allocation_has_several_tasks(const Environment& environment) {
  if (const auto size = allocation_size(environment); size != 0) return size > 1;
  if (environment.contains("SLURM_JOB_ID"))
    return !matches_any(value_of(environment, "SLURM_TASKS_PER_NODE"), {"", "1"});
  if (environment.contains("LSB_JOBID")) {
    const std::vector<std::string> pairs = split_at(' ', value_of(environment, "LSB_MCPU_HOSTS"));
    return pairs.size() > 2 || (pairs.size() == 2 && pairs[1] != "1");
  }
  std::ifstream hosts(value_of(environment, "PBS_NODEFILE"));
  return std::distance(std::istream_iterator<std::string>(hosts), {}) > 1;
}

std::string scheduler_job_id(const Environment& environment) {
  for (const char* name : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"}) {
    if (environment.contains(name)) return environment.at(name);
  }
  return "";
}

}  // namespace commtest::launch
