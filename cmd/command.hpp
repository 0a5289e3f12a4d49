#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <string>
#include <vector>

#include "core/launch/options.hpp"

namespace commtest::launch {
class InPlace;
}

namespace commtest::cmd {

// A command that the parser knows. Parsing touches no file: under a launcher every rank parses, and
// only rank 0 goes on to run the command, which returns the exit code or throws UsageError.
struct Command {
  CLI::App* app;
  std::function<int()> run;

  // For a command that uses a Session, in place of `run`.
  std::function<int(launch::InPlace&)> run_ranks;
  const launch::Options* launch = nullptr;
};

using Commands = std::vector<Command>;

// Each adds its options or its subcommand to `root`.
void add_test(CLI::App& root, Commands& commands);
void add_accept(CLI::App& root, Commands& commands);
void add_list(CLI::App& root, Commands& commands);
void add_ranktable(CLI::App& root, Commands& commands);
void add_report(CLI::App& root, Commands& commands);
void add_repro(CLI::App& root, Commands& commands);
void add_explain(CLI::App& root, Commands& commands);
void add_bench(CLI::App& root, Commands& commands);
void add_ab(CLI::App& root, Commands& commands);
void add_compare(CLI::App& root, Commands& commands);
void add_trend(CLI::App& root, Commands& commands);
void add_track(CLI::App& root, Commands& commands);
void add_version(CLI::App& root);

// Ends the help of `root` and of each command under it.
void add_examples(CLI::App& root);

}  // namespace commtest::cmd
