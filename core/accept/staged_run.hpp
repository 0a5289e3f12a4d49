#pragma once

#include <string>
#include <vector>

#include "core/accept/burn_in.hpp"
#include "core/accept/plan.hpp"
#include "core/accept/roster.hpp"
#include "core/accept/runner.hpp"

namespace commtest::accept {

// The jobs of one acceptance. When one ends early, it finds the hosts that are to blame, adds a
// finding for each, and goes on with the rest.
class StagedRun {
 public:
  // `report` is the one that the runner puts its results in.
  StagedRun(const Plan& plan, Runner& runner, report::Report& report);

  // All cases at once, for a runner with a home job. Returns what they published.
  std::vector<report::Published> run_in_one_go(const harness::Cases& cases);

  // The measurements, of the hosts that are left once they have run to their end.
  void survey();
  // Any other cases. Returns what they published.
  std::vector<report::Published> run(harness::Cases cases);
  void burn_in();

  // Names the hosts that the failures among the conformance cases follow.
  void blame_hosts_for_failures();

  // Says in the report how far the burn-in came, and why cases have no result.
  void close();

  const MeasurementLog& log() const { return log_; }
  const Roster& roster() const { return roster_; }
  // Whether the user has interrupted, or no job works and no host is at fault.
  bool is_over() const;

 private:
  enum class Roll { all_present, some_lost, broken };

  const harness::Case& measurement(const std::string& id) const;
  bool is_burn_in(const std::string& id) const;
  bool needs_whole_table(const harness::Case& test) const;
  MeasurementLog read(const std::vector<report::Published>& published);
  void take_burn_in(const std::vector<report::Published>& published, BurnInLog& log);

  // Each of these returns whether hosts were set aside.
  bool recover(const UnfinishedCase& ended);
  bool explain_silence(const MeasurementLog& roll);
  bool avoid_fatal_link(const MeasurementLog& roll);
  bool isolate(const harness::Case& test);
  bool blame_suspect(const UnfinishedCase& ended);
  bool set_aside(const Group& hosts);
  bool set_aside_corrupt(const Findings& findings);

  GroupResult roll_on(const Group& hosts);
  Roll call_roll();

  const Plan& plan_;
  Runner& runner_;
  report::Report& report_;
  Roster roster_;
  MeasurementLog log_;
  double burnt_seconds_ = 0;
  bool is_broken_ = false;
};

}  // namespace commtest::accept
