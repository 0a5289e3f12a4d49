#include "cmd/session.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <random>

#include "cmd/engine_options.hpp"
#include "cmd/group_recorder.hpp"
#include "cmd/io_dir.hpp"
#include "cmd/modules.hpp"
#include "cmd/recorder.hpp"
#include "core/imports/mpi_use.hpp"
#include "core/known/baseline.hpp"
#include "core/known/known_issues.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/probe.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/launch/verdict.hpp"
#include "core/ranktable/load.hpp"
#include "core/report/json.hpp"
#include "core/support/clock.hpp"
#include "core/support/errors.hpp"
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
  imports::MpiUse programs = imports::MpiUse();
  std::optional<launch::Driver> driver;
  bool has_claimed_outputs = false;

  void load_inputs();
  void claim_outputs();
  void start_driver(launch::InPlace& in_place);
  std::string rerun(const harness::Case& test, const CLI::App* target, bool fresh_job) const;
  StageResult run(const harness::Cases& cases, const CommandFor& command_for, int rounds,
                  AfterUnfinished after_unfinished);
};

void Session::State::load_inputs() {
  std::vector<std::string> inputs = options.other_inputs;
  inputs.insert(inputs.end(), options.known_issues.begin(), options.known_issues.end());
  inputs.insert(inputs.end(), options.baselines.begin(), options.baselines.end());
  inputs.insert(inputs.end(), options.programs.begin(), options.programs.end());
  inputs.insert(inputs.end(), {options.ranktable, options.launch.hostfile});
  options.outputs.check(inputs);
  if (!options.only_benchmarks) choose_io_dir(options.io_dir, settings);

  programs = imports::MpiUse(options.programs);
  if (!options.only_benchmarks && !options.no_known_issues) issues = known::built_in_issues();
  std::ranges::move(known::load_issues(options.known_issues), std::back_inserter(issues));
  for (const std::string& path : options.baselines) baseline.add(report::read_report(path), path);
  if (!options.ranktable.empty()) {
    ranktable::LoadedTable table = ranktable::load_for_run(options.ranktable);
    settings.table = std::move(table.layout);
    report.findings = std::move(table.warnings);
  }
}

void Session::State::claim_outputs() {
  if (!std::exchange(has_claimed_outputs, true)) options.outputs.claim();
}

void Session::State::start_driver(launch::InPlace& in_place) {
  launch::Options launch = options.launch;
  const auto& table = settings.table;
  if (table && table->rank_count() <= kMaxRanksFromTable)
    launch.default_ranks = table->rank_count();
  try {
    driver.emplace(std::move(launch), in_place);
  } catch (const launch::BrokenLibrary&) {
    claim_outputs();  // so the run fails, and leaves no old report
    throw;
  }

  const harness::Library& library = driver->library();
  known::apply_all(issues, library);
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
  const bool has_moved = own_launch && driver->has_moved();
  std::ranges::copy(words_for_rerun(options, *target, !has_moved), std::back_inserter(words));
  if (has_moved) std::ranges::copy(words_for_hosts(driver->hosts()), std::back_inserter(words));
  if (own_launch && !has_moved && report.run.ranks > 0)
    words.insert(words.end(), {"-n", std::to_string(report.run.ranks)});
  words.insert(words.end(), {"--seed", std::to_string(settings.seed), "--filter", test.id});
  return shell_line(words);
}

StageResult Session::State::run(const harness::Cases& cases, const CommandFor& command_for,
                                int rounds, AfterUnfinished after_unfinished) {
  launch::watch_signals();
  claim_outputs();
  const launch::Work work{cases,  settings,          issues,
                          rounds, options.fail_fast, after_unfinished == AfterUnfinished::go_on};
  const auto rerun_of = [&](const harness::Case& test, bool fresh_job) {
    return rerun(test, command_for(test), fresh_job);
  };
  Recorder recorder(work, report, options.outputs, rerun_of, after_unfinished);
  driver->run(work, recorder);
  report.run.environment["launcher"] = driver->description().at("launcher");
  return recorder.close();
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

void Session::claim_outputs() { state_->claim_outputs(); }

bool Session::can_start_jobs() const { return state_->driver->can_start_jobs(); }

launch::Driver& Session::driver() { return *state_->driver; }

void Session::hold_against(const report::Report& earlier) {
  state_->baseline.add(earlier);
  std::ranges::move(state_->baseline.issues(), std::back_inserter(state_->issues));
}

launch::Work Session::work(const harness::Cases& cases) const {
  return {cases, state_->settings, state_->issues};
}

const Outputs& Session::outputs() const { return state_->options.outputs; }

known::Issues Session::records() const {
  known::Issues all = known::built_in_issues();
  known::apply_all(all, state_->driver->library());
  all.insert(all.end(), state_->issues.begin(), state_->issues.end());
  return all;
}

std::string Session::rerun(const harness::Case& test, const CommandFor& command_for) const {
  return state_->rerun(test, command_for(test), false);
}

std::vector<Published> Session::run(const harness::Cases& cases, const CommandFor& command_for,
                                    int rounds) {
  return state_->run(cases, command_for, rounds, AfterUnfinished::go_on).published;
}

void Session::announce(const harness::Cases& cases) { Recorder::list(cases, report()); }

StageResult Session::run_stage(const harness::Cases& cases, const CommandFor& command_for) {
  return state_->run(cases, command_for, 1, AfterUnfinished::pause);
}

std::vector<GroupResult> Session::try_on(const std::vector<std::vector<harness::HostSlots>>& groups,
                                         const harness::Cases& cases) {
  const launch::Work tried = work(cases);
  std::vector<GroupResult> by_group(groups.size());
  GroupRecorder recorder(tried, by_group);
  driver().try_on(groups, tried, recorder);
  return by_group;
}

std::string Session::command_on(const std::vector<harness::HostSlots>& hosts,
                                const std::vector<std::string>& flags) const {
  const SessionOptions& options = state_->options;
  std::vector<std::string> words = state_->driver->settings_command();
  words.insert(words.end(), {command_line().front(), options.command->get_name()});
  std::ranges::copy(words_for_hosts(hosts), std::back_inserter(words));
  std::ranges::copy(flags, std::back_inserter(words));
  std::ranges::copy(words_for_library(options), std::back_inserter(words));
  if (const auto launcher = state_->driver->special_launcher(); !launcher.empty())
    words.insert(words.end(), {"--launcher", shell_line(launcher)});
  return shell_line(words);
}

report::Report& Session::conclude() {
  report::Report& result = state_->report;
  result.run.seconds = monotonic_seconds() - state_->started;
  std::ranges::move(state_->driver->remarks(result.run), std::back_inserter(result.findings));
  if (const auto& left_out = state_->driver->left_out(); !left_out.empty()) {
    const std::string message = fmt::format("-n {} leaves out {}, which went untested",
                                            *state_->options.launch.ranks, some_names(left_out));
    result.findings.push_back(
        state_->options.needs_every_host
            ? report::inconclusive(left_out, message)
            : report::Finding{report::Severity::warning, "hosts-left-out", left_out, message});
  }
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
  result.run.self_tested = self_tested_suites(state_->settings, result);
  state_->programs.mark(result, known::due_defects(state_->issues));
  return result;
}

int Session::finish() { return outputs().finish(conclude()); }

}  // namespace commtest::cmd
