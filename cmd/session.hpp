#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cmd/outputs.hpp"
#include "cmd/rerun.hpp"
#include "core/harness/case.hpp"
#include "core/launch/options.hpp"

namespace commtest::launch {
class InPlace;
}

namespace commtest::cmd {

// The flags of every command that runs ranks.
struct SessionOptions {
  launch::Options launch;
  Outputs outputs;
  std::string ranktable;
  std::vector<std::string> known_issues;
  std::vector<std::string> baselines;  // reports whose problems count as known
  bool strict = false;
  bool thorough = false;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> other_inputs;  // files that no output may replace
  bool judge_table_size = false;  // a table for another number of ranks is a failure, not bad usage
  CLI::App* command = nullptr;

  // --mpi, -n, --hostfile, --launcher, --in-place, --timeout and --verbose.
  void add_launch_options(CLI::App& app);
  // Those, the outputs, --ranktable, --known-issues, --strict, --thorough and --seed.
  void add_options(CLI::App& app);
};

// What one case sent with Context::publish().
struct Published {
  std::string case_id;
  int round = 0;
  Json data;
};

// Runs cases and keeps the report of one command.
class Session {
 public:
  // Claims the outputs, loads the inputs and finds the library. Throws UsageError; nothing has been
  // started then.
  Session(const SessionOptions& options, launch::InPlace& in_place);
  ~Session();

  harness::Settings& settings();  // may be changed before run()
  report::Report& report();

  // Once: runs the cases, which must be among the catalogue's under settings(), and adds their
  // results to the report. Each round after the first has fresh jobs where those can be had. It
  // returns after crashes, hangs and signals too.
  std::vector<Published> run(const harness::Cases& cases, const CommandFor& command_for,
                             int rounds = 1);

  // Whether run() can start jobs, as opposed to only using the one it is part of.
  bool can_start_jobs() const;

  // Writes the outputs and returns the exit code.
  int finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace commtest::cmd
