#pragma once

#include <unistd.h>

#include <array>
#include <atomic>
#include <span>
#include <string>
#include <string_view>

#include "core/harness/record.hpp"

namespace commtest::worker {

// This rank's line to the driver, and where the rank is now. Signal handlers and the watchdog read
// it, so a process has just one: channel().
struct Channel {
  std::atomic<int> fd = -1;  // -1 in place on another host than the driver's
  std::atomic<int> launchers_errors = STDERR_FILENO;
  std::string token;
  std::atomic<int> rank = -1;
  std::atomic<int> step = harness::kInitStep;
  std::atomic<const char*> call = "MPI_Init";
  std::atomic<const char*> trial_fields = "";
  std::atomic<harness::TrialStep> trial_step = harness::TrialStep::set_up;
  std::atomic<int> start = 0;
  std::atomic<bool> job_finished = false;
  std::atomic<bool> step_finished = false;

  // Where the rank is, as of harness::write_label(). Safe in a handler.
  using Label = std::array<char, 2 * harness::kMostLabelBytes>;
  std::string_view label(std::span<char> to) const {
    return harness::write_label(to, call, trial_fields, trial_step, start);
  }

  // In place: if the driver is on this host, sends it this rank's records and output from now on.
  void connect_to_driver();
  void redirect_output(int to);

  void send(const harness::Record& record) const;
  void send(harness::Record::Kind kind, std::string_view text = "") const;  // safe in a handler
  void send_about(int other_rank, harness::Record::Kind kind) const;
};

Channel& channel();

// Makes a fatal signal or a call of exit() tell the driver. Comes after MPI_Init, so that the
// library's own handler still prints its backtrace. It may be called again.
void report_unordered_death();

}  // namespace commtest::worker
