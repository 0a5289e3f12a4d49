#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/harness/job_spec.hpp"
#include "core/harness/library.hpp"
#include "core/harness/record.hpp"
#include "core/launch/options.hpp"
#include "core/launch/outer_job.hpp"

namespace commtest::launch {

// The mpiexec that belongs to this library; empty if there is none.
std::string find_launcher(const harness::Library& library);

struct JobKind {
  bool fault_tolerant = false;
  bool overlaps = false;  // other jobs share its cores
};

// Knows each launcher's dialect. It builds command lines, and starts nothing.
class Launcher {
 public:
  Launcher(std::vector<std::string> program, const harness::Library& library,
           Inheritance inherited);

  void set_size(std::optional<int> ranks, std::string hostfile);  // no size: the launcher's choice
  void keep_placement(const std::vector<harness::Host>& hosts);

  // Up to the name of the program to run.
  std::vector<std::string> prefix(JobKind kind) const;
  std::vector<std::string> command(JobKind kind, const harness::JobSpec& spec) const;
  Environment environment(JobKind kind) const;

 private:
  enum class Dialect { open_mpi, hydra, srun, plain };

  std::vector<std::string> program_;
  Dialect dialect_;
  Inheritance inherited_;
  std::optional<int> ranks_;
  std::vector<std::string> placement_;
};

}  // namespace commtest::launch
