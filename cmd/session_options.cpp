#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <limits>

#include "cmd/build_facts.hpp"
#include "cmd/name_option.hpp"
#include "cmd/number_options.hpp"
#include "cmd/session.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

constexpr const char* kLaunchGroup = "Launch";

}  // namespace

void SessionOptions::add_launch_options(CLI::App& app) {
  command = &app;
  launch.pinned_library = pinned_library();
  app.add_option("--mpi", launch.mpi,
                 "The library to test: its prefix, its file or its launcher (default: "
                 "$COMMTEST_MPI, else the launcher's)")
      ->type_name("PREFIX")
      ->check(not_empty("prefix"))
      ->group(kLaunchGroup);
  add_whole_option(
      app, "-n,--ranks", 1, 10000000,
      [this](std::uint64_t ranks) { launch.ranks = static_cast<int>(ranks); },
      "Start this many ranks; more than there are cores is fine")
      ->group(kLaunchGroup);
  add_whole_option(
      app, "--ranks-per-host", 1, 1000000,
      [this](std::uint64_t ranks) { launch.ranks_per_host = static_cast<int>(ranks); },
      "Start this many ranks on each host")
      ->group(kLaunchGroup);
  CLI::Option* const hostfile =
      app.add_option("--hostfile", launch.hostfile,
                     "The hosts: names, ranges, \"name slots=N\" or \"name:N\"")
          ->type_name("FILE")
          ->group(kLaunchGroup);
  app.add_option_function<std::vector<std::string>>(
         "--hosts",
         [this](const std::vector<std::string>& lists) {
           launch.hosts = fmt::format("{},", fmt::join(lists, ","));
         },
         "The same in one word, such as node[1-4],gpu7")
      ->type_name("LIST")
      ->allow_extra_args(false)
      ->excludes(hostfile)
      ->group(kLaunchGroup);
  app.add_option_function<std::string>(
         "--launcher",
         [this](const std::string& text) {
           launch.launcher = split_words(text);
           if (launch.launcher.empty()) throw UsageError("--launcher names no program");
         },
         "The launcher and its flags as one string; commtest adds -n")
      ->type_name("\"CMD ARGS\"")
      ->group(kLaunchGroup);
  app.add_flag("--in-place", launch.in_place, "Use one job only, and skip what needs a fresh one")
      ->group(kLaunchGroup);
  add_seconds_option(
      app, "--timeout", 1e7, [this](double seconds) { launch.timeout_seconds = seconds; },
      "The deadline of each case (default: the case's own, mostly 60)")
      ->group(kLaunchGroup);
  app.add_flag("--verbose", launch.verbose,
               "Show every case and problem, and what the library prints")
      ->group("Output");
}

void SessionOptions::add_io_option(CLI::App& app) {
  app.add_option("--io-dir", io_dir,
                 "Test I/O in a temporary folder under this one (default: the current folder)")
      ->type_name("DIR")
      ->check(not_empty("name"));
}

void SessionOptions::add_options(CLI::App& app) {
  app.add_option("--ranktable", ranktable, "An HCCL rank table that describes the job")
      ->type_name("FILE");
  app.add_option("--known-issues", known_issues, "Known defects, besides the built-in ones")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_flag("--no-known-issues", no_known_issues, "Run every trial, and excuse no known defect")
      ->excludes("--known-issues");
  app.add_flag("--strict", strict, "Let warnings and known defects fail the run");
  app.add_flag("--thorough", thorough, "Cover every combination, not a sample");
  add_whole_option(
      app, "--seed", 0, std::numeric_limits<std::uint64_t>::max(),
      [this](std::uint64_t value) { seed = value; }, "Replay the random choices of an earlier run");
  add_launch_options(app);
  outputs.add_options(app);
}

}  // namespace commtest::cmd
