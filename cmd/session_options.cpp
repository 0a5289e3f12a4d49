#include <CLI/CLI.hpp>

#include <charconv>

#include "cmd/build_facts.hpp"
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
      ->check([](const std::string& path) {
        return std::string(path.empty() ? "the prefix is empty" : "");
      })
      ->group(kLaunchGroup);
  app.add_option_function<int>(
         "-n,--ranks", [this](int ranks) { launch.ranks = ranks; },
         "Start this many ranks; more than there are cores is fine")
      ->type_name("N")
      ->check(CLI::Range(1, 10000000).description(""))
      ->group(kLaunchGroup);
  app.add_option("--hostfile", launch.hostfile,
                 "Hosts for those ranks, in the launcher's own format")
      ->type_name("FILE")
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
  app.add_option_function<double>(
         "--timeout",
         [this](double seconds) {
           if (!(seconds > 0 && seconds <= 1e7))
             throw UsageError("--timeout takes 0 < SECONDS <= 1e7");
           launch.timeout_seconds = seconds;
         },
         "The deadline of each case (default: the case's own, mostly 60)")
      ->type_name("SECONDS")
      ->group(kLaunchGroup);
  app.add_flag("--verbose", launch.verbose, "Show what the library and the launcher print")
      ->group(kLaunchGroup);
}

void SessionOptions::add_options(CLI::App& app) {
  app.add_option("--ranktable", ranktable, "An HCCL rank table that describes the job")
      ->type_name("FILE");
  app.add_option("--known-issues", known_issues, "Known defects, besides the built-in ones")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_flag("--strict", strict, "Let warnings and known defects fail the run");
  app.add_flag("--thorough", thorough, "Cover every combination, not a sample");
  app.add_option_function<std::string>(
         "--seed",
         [this](const std::string& text) {
           std::uint64_t value = 0;
           const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
           if (error != std::errc() || *end != '\0')
             throw UsageError("--seed takes a whole number from 0");
           seed = value;
         },
         "Replay the random choices of an earlier run")
      ->type_name("N");
  add_launch_options(app);
  outputs.add_options(app);
}

}  // namespace commtest::cmd
