#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/launch/launcher.hpp"
#include "core/launch/options.hpp"
#include "core/launch/plan.hpp"
#include "core/launch/supervisor.hpp"

namespace commtest::launch {

// What the driver needs of the MPI side of the program, none of which it runs in its own process.
struct Platform {
  harness::Library library;
  bool (*has_symbol)(const std::string&) = nullptr;
  std::function<int(const harness::JobSpec&)> lead_in_place;
};

// Decides how this invocation gets its ranks, and runs cases that way.
class Driver {
 public:
  // Throws UsageError if the options contradict the job that this process is part of.
  Driver(Options options, Platform platform);

  std::optional<int> ranks() const { return situation_.ranks; }
  bool can_start_jobs() const { return situation_.can_start_jobs; }
  bool is_under_launcher() const { return outer_.has_value(); }

  // The launcher's part of a command that gets the same ranks again; empty for the -n form.
  std::vector<std::string> outer_command(const report::Run& run) const;
  // The launcher and the user's MPI settings, for the report.
  Environment description() const;

  // In place, this returns in a child of the calling process.
  void run(const Work& work, Observer& observer);

 private:
  bool run_home_job(const Batch& batch, Supervisor& supervisor);

  Options options_;
  Platform platform_;
  std::optional<OuterJob> outer_;
  Situation situation_;
  bool home_is_this_process_ = false;
  std::vector<std::string> program_;
  std::optional<Launcher> launcher_;
  bool home_failed_ = false;
};

// Whether rank 0 of the user's own job has let a worker join the other ranks in MPI_Init.
bool joined_outer_job();

}  // namespace commtest::launch
