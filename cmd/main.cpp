#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "cmd/command.hpp"
#include "cmd/io_dir.hpp"
#include "cmd/outputs.hpp"
#include "cmd/worker.hpp"
#include "core/launch/in_place.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

Commands add_commands(CLI::App& root) {
  Commands commands;
  add_accept(root, commands);
  add_track(root, commands);
  add_bench(root, commands);
  add_ab(root, commands);
  add_compare(root, commands);
  add_trend(root, commands);
  add_explain(root, commands);
  add_list(root, commands);
  add_ranktable(root, commands);
  add_report(root, commands);
  add_repro(root, commands);
  add_test(root, commands);
  add_version(root);
  add_examples(root);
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

// Runs `task`, and turns an exception into a message and an exit code.
int exit_code_of(const std::function<int()>& task) {
  try {
    return task();
  } catch (const std::exception& error) {
    write_all(STDERR_FILENO, fmt::format("{}{}\n", kErrorPrefix, printable(error.what())));
    return dynamic_cast<const UsageError*>(&error) != nullptr && !run_has_started() ? kUsageExit
                                                                                    : 1;
  }
}

int run_command(const Command& command, launch::InPlace& in_place) {
  if (!command.run_ranks) return in_place.is_rank_zero() ? command.run() : 0;
  if (!in_place.is_rank_zero()) {
    return exit_code_of([&] {
      in_place.follow(*command.launch);
      return 0;
    });
  }
  const int code = exit_code_of([&] { return command.run_ranks(in_place); });
  // Twice: a worker in place may still be making folders, and its end may be this process's too.
  remove_io_folders();
  in_place.dismiss_followers(*command.launch);
  remove_io_folders();
  return code;
}

int run(int argc, char** argv) {
  if (const auto worker = harness::WorkerCommand::parse({argv, argv + argc}))
    return run_worker(*worker, argv);

  CLI::App root(
      "Tells whether an MPI stack is correct, healthy and as fast as last night.\n"
      "With no command, it runs the conformance suites.",
      "commtest");
  root.require_subcommand(0, 1);
  const Commands commands = add_commands(root);
  remember_command_line({argv, argv + argc});

  // Under a launcher every rank comes to the same conclusions, and rank 0 alone tells them.
  launch::InPlace in_place(launch::find_outer_job(launch::current_environment()));
  try {
    root.parse(argc, argv);
    return run_command(chosen(commands, root), in_place);
  } catch (const CLI::ParseError& error) {
    return in_place.is_rank_zero() && root.exit(error) != 0 ? kUsageExit : 0;
  } catch (const UsageError&) {
    if (in_place.is_rank_zero()) throw;
    return 0;
  }
}

}  // namespace
}  // namespace commtest::cmd

int main(int argc, char** argv) {
  return commtest::cmd::exit_code_of([&] { return commtest::cmd::run(argc, argv); });
}
