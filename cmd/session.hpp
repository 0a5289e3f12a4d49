#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cmd/outputs.hpp"
#include "cmd/rerun.hpp"
#include "core/accept/runner.hpp"
#include "core/harness/case.hpp"
#include "core/known/issue.hpp"
#include "core/launch/options.hpp"

namespace commtest::launch {
class Driver;
class InPlace;
struct Work;
}  // namespace commtest::launch

namespace commtest::cmd {

// The flags of every command that runs ranks.
struct SessionOptions {
  launch::Options launch;
  Outputs outputs;
  std::string ranktable;
  std::string io_dir;
  std::vector<std::string> known_issues;
  std::vector<std::string> baselines;  // reports whose problems count as known
  std::vector<std::string> programs;
  bool no_known_issues = false;
  bool fail_fast = false;
  bool strict = false;
  bool thorough = false;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> other_inputs;  // files that no output may replace
  bool judge_table_size = false;  // a table for another number of ranks is a failure, not bad usage
  bool needs_every_host = false;  // a listed host without a rank makes the run inconclusive
  bool only_benchmarks = false;   // no built-in known issue concerns them, and reading takes 15 ms
  CLI::App* command = nullptr;

  // Those that choose the library, the hosts, the size and the launcher; --timeout and --verbose.
  void add_launch_options(CLI::App& app);
  // Those, the outputs, --ranktable, --known-issues, --strict, --thorough and --seed.
  void add_options(CLI::App& app);
  // --io-dir, for a command that runs the conformance suites.
  void add_io_option(CLI::App& app);
};

using accept::GroupResult;
using accept::StageResult;
using report::Published;

enum class AfterUnfinished { go_on, pause };

// Runs cases and keeps the report of one command.
class Session {
 public:
  // Checks the outputs, loads the inputs and finds the library. Throws UsageError. Nothing is
  // started and no file is touched before claim_outputs().
  Session(const SessionOptions& options, launch::InPlace& in_place);
  ~Session();

  harness::Settings& settings();  // may be changed before run()
  report::Report& report();

  // Replaces the stale output files; see Outputs::claim(). run() and run_stage() see to it.
  void claim_outputs();

  // Before run(): the problems of this report count as known, as those of --baseline do.
  void hold_against(const report::Report& earlier);

  // Once: runs the cases, which must be among the catalogue's under settings(), and adds their
  // results to the report. Each round after the first has fresh jobs where those can be had. It
  // returns after crashes, hangs and signals too.
  std::vector<Published> run(const harness::Cases& cases, const CommandFor& command_for,
                             int rounds = 1);

  // For a command that runs its cases in stages. announce() lists them all as `not-run`.
  // run_stage() starts no job after an unfinished case; it may be called again, also for the same
  // cases, unless the driver has a home job.
  void announce(const harness::Cases& cases);
  StageResult run_stage(const harness::Cases& cases, const CommandFor& command_for);

  // Runs the cases on each group of hosts at once, and leaves the report as it is.
  std::vector<GroupResult> try_on(const std::vector<std::vector<harness::HostSlots>>& groups,
                                  const harness::Cases& cases);

  // The line that runs this command anew on these hosts, with these flags in place of its own.
  std::string command_on(const std::vector<harness::HostSlots>& hosts,
                         const std::vector<std::string>& flags) const;

  // For a command that has the driver run plans of its own.
  launch::Driver& driver();
  launch::Work work(const harness::Cases& cases) const;
  const Outputs& outputs() const;
  // The built-in ones and the user's, as they stand for this library, whatever the run excuses.
  known::Issues records() const;
  std::string rerun(const harness::Case& test, const CommandFor& command_for) const;

  // Whether run() can start jobs, as opposed to only using the one it is part of.
  bool can_start_jobs() const;

  // Once: adds what can be said only at the end, and returns the whole report.
  report::Report& conclude();
  // In place of that: also writes the outputs, and returns the exit code.
  int finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace commtest::cmd
