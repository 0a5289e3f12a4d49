#include "core/worker/launched_as.hpp"

#include <cstdlib>
#include <initializer_list>

namespace commtest::worker {
namespace {

std::optional<int> first_number_in(std::initializer_list<const char*> variables) {
  for (const char* name : variables) {
    if (const char* value = std::getenv(name)) return static_cast<int>(std::strtol(value, {}, 10));
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> launched_rank() {
  return first_number_in(
      {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMI_ID", "PMIX_RANK", "PALS_RANKID", "SLURM_PROCID"});
}

std::optional<int> launched_size() {
  return first_number_in({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
}

}  // namespace commtest::worker
