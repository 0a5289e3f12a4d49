#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/launch/in_place.hpp"
#include "core/launch/launcher.hpp"
#include "core/launch/options.hpp"
#include "core/launch/plan.hpp"
#include "core/report/model.hpp"

namespace commtest::launch {

// Decides what this invocation runs on and how it gets its ranks, and runs cases that way.
class Driver {
 public:
  // Finds and probes the library. Throws UsageError if that fails, or if the options contradict the
  // job that this process is part of.
  Driver(Options options, InPlace& in_place);

  const harness::Library& library() const { return situation_.variant.library; }
  std::optional<int> ranks() const { return situation_.variant.placement.ranks; }
  bool can_start_jobs() const { return situation_.can_start_jobs; }

  // The launcher's part of a command that gets the same ranks again; empty for the -n form.
  std::vector<std::string> outer_command(const report::Run& run) const;
  // What goes before that: `env` with the user's settings, or nothing.
  std::vector<std::string> settings_command() const;
  // On a run that has ended.
  std::vector<report::Finding> remarks(const report::Run& run) const;
  // The launcher and the user's MPI settings, for the report.
  Environment description() const;

  // Once. In place, this returns in a child of the calling process.
  void run(const Work& work, Observer& observer);

 private:
  Options options_;
  std::optional<OuterJob> outer_;
  Launcher launcher_;
  JobStarter* home_starter_ = &launcher_;
  Situation situation_;
  std::optional<int> asked_ranks_;
};

}  // namespace commtest::launch
