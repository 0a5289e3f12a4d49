#include "cmd/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cmd/modules.hpp"
#include "cmd/recorder.hpp"
#include "core/known/baseline.hpp"
#include "core/known/known_issues.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/launch/verdict.hpp"
#include "core/ranktable/load.hpp"
#include "core/report/json.hpp"
#include "core/support/clock.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/signals.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

// With no other word on the size, a small table gives it. A large one would swamp this host.
constexpr int kMaxRanksFromTable = 16;

std::string size_mismatch(const harness::TableLayout& table, int ranks) {
  return fmt::format("the rank table {} has {}, but the job has {}", table.path,
                     counted(table.rank_count(), "rank"), ranks);
}

}  // namespace

struct Session::State {
  const SessionOptions& options;
  double started = monotonic_seconds();
  report::Report report = new_report();
  harness::Settings settings;
  known::Issues issues;
  known::Baseline baseline;
  std::optional<launch::Driver> driver;

  void load_inputs();
  void start_driver(launch::InPlace& in_place);
  std::string rerun(const harness::Case& test, const CLI::App* target, bool fresh_job) const;
};

void Session::State::load_inputs() {
  std::vector<std::string> inputs = options.other_inputs;
  inputs.insert(inputs.end(), options.known_issues.begin(), options.known_issues.end());
  inputs.insert(inputs.end(), options.baselines.begin(), options.baselines.end());
  inputs.insert(inputs.end(), {options.ranktable, options.launch.hostfile});
  options.outputs.claim(inputs);

  if (!options.launch.hostfile.empty()) read_file(options.launch.hostfile, "host file", 64 * kMiB);
  issues = known::load_issues(options.known_issues);
  for (const std::string& path : options.baselines) baseline.add(report::read_report(path), path);
  if (!options.ranktable.empty()) {
    ranktable::LoadedTable table = ranktable::load_for_run(options.ranktable);
    settings.table = std::move(table.layout);
    report.findings = std::move(table.warnings);
  }
}

void Session::State::start_driver(launch::InPlace& in_place) {
  launch::Options launch = options.launch;
  const auto& table = settings.table;
  if (table && table->rank_count() <= kMaxRanksFromTable)
    launch.default_ranks = table->rank_count();
  driver.emplace(std::move(launch), in_place);

  const harness::Library& library = driver->library();
  std::erase_if(issues, [&](const known::Issue& issue) { return !issue.concerns(library); });
  std::ranges::move(baseline.issues(), std::back_inserter(issues));
  report.run.mpi_library = library.title();
  report.run.mpi_standard = library.standard;
  report.run.mpi_path = library.path;
  report.run.ranks = driver->ranks().value_or(0);
  report.run.environment = driver->description();
  if (table && driver->ranks() && table->rank_count() != *driver->ranks() &&
      !options.judge_table_size) {
    throw UsageError(size_mismatch(*table, *driver->ranks()));
  }
}

std::string Session::State::rerun(const harness::Case& test, const CLI::App* target,
                                  bool fresh_job) const {
  const std::vector<std::string> launcher =
      fresh_job ? std::vector<std::string>() : driver->outer_command(report.run);
  const bool own_launch = launcher.empty();
  std::vector<std::string> words = driver->settings_command();
  std::ranges::copy(launcher, std::back_inserter(words));
  if (target == nullptr) {
    std::ranges::copy(command_line(), std::back_inserter(words));
    return shell_line(words);
  }
  words.push_back(command_line().front());
  std::ranges::copy(words_for_rerun(options, *target), std::back_inserter(words));
  if (own_launch && report.run.ranks > 0)
    words.insert(words.end(), {"-n", std::to_string(report.run.ranks)});
  words.insert(words.end(), {"--seed", std::to_string(settings.seed), "--filter", test.id});
  return shell_line(words);
}

Session::Session(const SessionOptions& options, launch::InPlace& in_place)
    : state_(std::make_unique<State>(State{options})) {
  state_->settings.seed = options.seed.value_or(std::random_device()());
  state_->settings.thorough = options.thorough;
  state_->report.run.seed = state_->settings.seed;
  state_->report.run.strict = options.strict;
  state_->load_inputs();
  state_->start_driver(in_place);
}

Session::~Session() = default;

harness::Settings& Session::settings() { return state_->settings; }

report::Report& Session::report() { return state_->report; }

bool Session::can_start_jobs() const { return state_->driver->can_start_jobs(); }

std::vector<Published> Session::run(const harness::Cases& cases, const CommandFor& command_for,
                                    int rounds) {
  launch::watch_signals();
  const launch::Work work{cases, state_->settings, state_->issues, rounds};
  Recorder recorder(work, state_->report, state_->options.outputs,
                    [&](const harness::Case& test, bool fresh_job) {
                      return state_->rerun(test, command_for(test), fresh_job);
                    });
  state_->driver->run(work, recorder);
  report().run.environment["launcher"] = state_->driver->description().at("launcher");
  std::ranges::move(state_->driver->remarks(report().run), std::back_inserter(report().findings));
  return recorder.close();
}

int Session::finish() {
  report::Report& result = state_->report;
  result.run.seconds = monotonic_seconds() - state_->started;
  if (const int number = launch::stop_signal()) {
    result.run.complete = false;
    result.findings.push_back({report::Severity::error,
                               "interrupted",
                               {},
                               fmt::format("commtest received {}", signal_name(number))});
  }
  // Only a launcher knew the size beforehand.
  const auto& table = state_->settings.table;
  if (table && !state_->driver->ranks() && result.run.ranks > 0 &&
      table->rank_count() != result.run.ranks) {
    result.findings.push_back(
        {report::Severity::error, "ranktable-size", {}, size_mismatch(*table, result.run.ranks)});
  }
  std::vector<std::string> ids;
  for (const auto& test : catalogue().cases(state_->settings)) ids.push_back(test.id);
  std::ranges::move(launch::stale_entries(state_->issues, ids, result),
                    std::back_inserter(result.findings));
  std::ranges::move(state_->baseline.findings(result), std::back_inserter(result.findings));
  return state_->options.outputs.finish(result);
}

}  // namespace commtest::cmd
