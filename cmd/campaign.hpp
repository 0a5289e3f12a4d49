#pragma once

#include <map>
#include <string>
#include <vector>

#include "cmd/session.hpp"
#include "core/accept/burn_in.hpp"
#include "core/accept/roster.hpp"
#include "suites/accept/options.hpp"

namespace commtest::cmd {

// The jobs of one acceptance. When one ends early, it finds the hosts that are to blame, adds a
// finding for each, and goes on with the rest.
class Campaign {
 public:
  // `own` are the cases of the suite "accept".
  Campaign(Session& session, CommandFor command_for, suites::accept::Options options,
           harness::Cases own);

  // All cases at once, for a driver with a home job. Returns what they published.
  std::vector<Published> run_in_one_go(const harness::Cases& cases);

  // The measurements, of the hosts that are left once they have run to their end.
  void survey();
  // Any other cases. Returns what they published.
  std::vector<Published> run(harness::Cases cases);
  void burn_in();

  // Names the hosts that the failures among these conformance cases follow.
  void follow_failures(const harness::Cases& cases);

  // Says in the report how far the burn-in came, and why cases have no result.
  void close();

  const accept::MeasurementLog& log() const { return log_; }
  const accept::Roster& roster() const { return roster_; }
  // Whether the user has interrupted, or no job works and no host is at fault.
  bool is_over() const;

 private:
  enum class Roll { all_present, some_lost, broken };

  const harness::Case& own(const char* id) const;
  accept::MeasurementLog read(const std::vector<Published>& published);
  void take_burn_in(const std::vector<Published>& published, accept::BurnInLog& log);

  // Each of these returns whether hosts were set aside.
  bool recover(const Mishap& mishap);
  bool explain_silence(const accept::MeasurementLog& roll);
  bool avoid_fatal_link(const accept::MeasurementLog& roll);
  bool isolate(const harness::Case& test);
  bool blame_suspect(const Mishap& mishap);
  bool set_aside(const accept::Group& hosts);
  bool set_aside_corrupt(const accept::Findings& findings);

  Trial roll_on(const accept::Group& hosts);
  Roll call_roll();

  Session& session_;
  CommandFor command_for_;
  suites::accept::Options options_;
  harness::Cases own_;
  accept::Roster roster_;
  std::optional<harness::TableLayout> table_;  // as the user gave it
  accept::MeasurementLog log_;
  bool is_broken_ = false;
};

}  // namespace commtest::cmd
