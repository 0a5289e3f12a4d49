#include "cmd/in_turns.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "cmd/progress.hpp"
#include "cmd/recorder.hpp"
#include "core/ab/findings.hpp"
#include "core/harness/suite_options.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/support/errors.hpp"

namespace commtest::cmd {
namespace {

class PairRunner : public ab::Runner {
 public:
  explicit PairRunner(Session& session) : session_(session) {}

  void run(const launch::Plan& plan, const launch::Work& work,
           launch::Observer& observer) override {
    session_.driver().run(plan, work, observer);
  }

  bool is_interrupted() const override { return launch::stop_signal() != 0; }

  std::map<std::string, std::string> options_for_turns(const std::string& pair_name,
                                                       bool goes_first) const override {
    auto options = harness::options_of<suites::bench::Options>(session_.settings());
    options.sampling.pairing = {pair_name, goes_first};
    return {{suites::bench::Options::kSuite, dump_json(options)}};
  }

  void stage_starting(int pairs) override {
    progress_.emplace(session_.outputs().progress_fd(), session_.outputs().detail(), pairs);
  }

  void pair_finished(const std::string& title) override {
    progress_->finished({.id = title, .status = report::Status::pass});
  }

 private:
  Session& session_;
  std::optional<Progress> progress_;
};

}  // namespace

ab::PairedResult time_in_turns(Session& session, const ab::Both<harness::Variant>& sides,
                               const BenchChoice& choice, int pairs,
                               std::optional<double> threshold,
                               const std::map<std::string, double>& accepted_ratios) {
  launch::watch_signals();
  PairRunner runner(session);
  return ab::run_pairs({sides, choice.cases, choice.benchmarks, session.settings(), pairs,
                        threshold, accepted_ratios},
                       runner, session.report());
}

std::unique_ptr<Session> open_apart(const SessionOptions& options, launch::InPlace& in_place) {
  std::unique_ptr<Session> session;
  try {
    session = std::make_unique<Session>(options, in_place);
  } catch (const UsageError& error) {
    if (options.launch.label.empty()) throw;
    throw UsageError(fmt::format("for the {} side: {}", options.launch.label, error.what()));
  }
  if (session->driver().has_home_job()) {
    throw UsageError(fmt::format(
        "{} starts its own jobs: give it -n, with no launcher before it and no --in-place",
        options.command->get_name()));
  }
  return session;
}

std::vector<tracking::Pairs> time_sides(Session& base, Session& latest, const BenchChoice& choice,
                                        std::optional<int> pairs, double threshold,
                                        const CLI::App& root,
                                        const std::map<std::string, double>& accepted_ratios) {
  const ab::PairedResult paired =
      time_in_turns(latest, {base.driver().variant(), latest.driver().variant()}, choice,
                    pairs.value_or(tracking::kUsualPairs),
                    pairs ? std::nullopt : std::optional(threshold), accepted_ratios);
  const CommandFor command_for = [&](const harness::Case&) { return root.get_subcommand("bench"); };
  const auto rerun_on_new_side = [&](const harness::Case& test, report::CaseResult& failed) {
    add_rerun(failed, [&] { return latest.rerun(test, command_for); });
  };
  ab::add_timed_cases(paired, choice.cases, latest.report(), rerun_on_new_side);
  return paired.benchmarks;
}

}  // namespace commtest::cmd
