#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "cmd/command.hpp"
#include "cmd/outputs.hpp"
#include "cmd/platform.hpp"
#include "core/launch/outer_job.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"
#include "core/worker/worker.hpp"
#include "suites/catalogue.hpp"
#include "suites/ulfm/suite.hpp"

namespace commtest::cmd {
namespace {

constexpr int kUsageExit = 2;

constexpr const char* kFooter =
    "Examples:\n"
    "  commtest -n 4 --json report.json     every suite; commtest starts the jobs\n"
    "  mpirun -n 4 commtest --suite ulfm    one suite, in a job of your own\n\n"
    "Exit status: 0 good, 1 a failure, 2 bad usage or unreadable input, 3 inconclusive.";

Commands add_commands(CLI::App& root) {
  Commands commands;
  add_accept(root, commands);
  add_bench(root, commands);
  add_compare(root, commands);
  add_trend(root, commands);
  add_list(root, commands);
  add_ranktable(root, commands);
  add_report(root, commands);
  add_test(root, commands);
  return commands;
}

// The innermost command that was parsed; the root is the test command.
const Command& chosen(const Commands& commands, CLI::App& root) {
  CLI::App* app = &root;
  while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
  if (app != &root && !root.parse_order().empty()) {
    throw UsageError(
        fmt::format("put {} after the command's name", root.parse_order().front()->get_name()));
  }
  const auto command = std::ranges::find(commands, app, &Command::app);
  if (command == commands.end())
    throw UsageError(app->get_name() + " needs a subcommand: see --help");
  return *command;
}

int launched_worker(const std::vector<std::string>& pieces) {
  std::string spec;
  for (const auto& piece : pieces) spec += piece.substr(1);
  return worker::run_launched(harness::decode_spec(spec), suites::all_cases);
}

// With a deadline of its own: MPICH's launcher does not end a job whose rank 0 left before
// MPI_Init.
int follow_rank_zero(const Command& command, int ranks) {
  std::optional<double> timeout;
  const CLI::Option* flag = command.app->get_option("--timeout");
  if (flag->count() > 0) timeout = flag->as<double>();
  return worker::follow_in_place(suites::all_cases, command.opening_case,
                                 launch::start_seconds(timeout, ranks));
}

int run_on_rank_zero(const Command& command, bool others_wait) {
  int code = 1;
  try {
    code = command.run();
  } catch (const UsageError& error) {
    fmt::print(stderr, "commtest: {}\n", printable(error.what()));
    code = kUsageExit;
  }
  // If the command stopped before its job began, the other ranks are still in MPI_Init.
  if (others_wait && !launch::joined_outer_job()) {
    launch::run_in_child(
        [&] {
          return std::to_string(worker::dismiss_followers(suites::all_cases, command.opening_case));
        },
        60);
  }
  return code;
}

int run(int argc, char** argv) {
  CLI::App root(
      "Tells whether an MPI stack is correct, healthy and as fast as last night.\n"
      "With no command, it runs the conformance suites.",
      "commtest");
  root.footer(kFooter);
  root.require_subcommand(0, 1);
  root.set_version_flag("--version", version_text, "Print commtest's version and its MPI library");
  const Commands commands = add_commands(root);
  remember_command_line({argv, argv + argc});

  // Under a launcher every rank comes to the same conclusions, and rank 0 alone tells them.
  const auto outer = launch::find_outer_job(launch::current_environment());
  const bool speaks = !outer || outer->rank == 0;
  try {
    root.parse(argc, argv);
    const Command& command = chosen(commands, root);
    if (speaks) return run_on_rank_zero(command, command.runs_ranks && outer && outer->size > 1);
    return command.runs_ranks ? follow_rank_zero(command, outer->size) : 0;
  } catch (const CLI::ParseError& error) {
    return speaks && root.exit(error) != 0 ? kUsageExit : 0;
  } catch (const UsageError& error) {
    if (speaks) fmt::print(stderr, "commtest: {}\n", error.what());
    return speaks ? kUsageExit : 0;
  }
}

}  // namespace
}  // namespace commtest::cmd

int main(int argc, char** argv) {
  using namespace commtest;
  return cmd::exit_code_of([&] {
    if (argc > 2 && argv[1] == harness::kWorkerArgument)
      return cmd::launched_worker({argv + 2, argv + argc});
    if (argc == 2 && argv[1] == suites::ulfm::kReplacementArgument) {
      return suites::ulfm::run_replacement();
    }
    return cmd::run(argc, argv);
  });
}
