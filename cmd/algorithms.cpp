#include "cmd/algorithms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/progress.hpp"
#include "cmd/recorder.hpp"
#include "core/algorithms/study.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/probe.hpp"
#include "core/support/errors.hpp"

namespace commtest::cmd {
namespace {

class ShownRuns : public algorithms::ForcedRecorder {
 public:
  ShownRuns(const launch::Work& work, algorithms::ForcedRuns& forced_runs, Session& session)
      : ForcedRecorder(work, forced_runs, session.report()),
        forced_runs_(forced_runs),
        progress_(session.outputs().progress_fd(), session.outputs().detail(),
                  slots_in(forced_runs) * work.rounds) {}

  void finished(const launch::Slot& slot, const launch::CaseRun& run,
                const std::vector<harness::Host>& hosts) override {
    ForcedRecorder::finished(slot, run, hosts);
    const report::CaseResult& result = forced_runs_[slot.round].results.at(slot.index);
    progress_.finished({.id = result.id + " under " + run.variant,
                        .status = result.status,
                        .seconds = result.seconds});
  }

  void runs_again() override { progress_.add_to_total(1); }

 private:
  static int slots_in(const algorithms::ForcedRuns& forced_runs) {
    std::size_t slots = 0;
    for (const algorithms::ForcedRun& forced_run : forced_runs) slots += forced_run.cases.size();
    return static_cast<int>(slots);
  }

  const algorithms::ForcedRuns& forced_runs_;
  Progress progress_;
};

}  // namespace

algorithms::Algorithms find_forced(Forced kind, Session& session) {
  const bool wants_algorithms = kind == Forced::algorithms;
  const launch::Driver& driver = session.driver();
  std::string obstacle;
  if (!driver.can_start_jobs()) {
    obstacle = "it needs fresh jobs, so run commtest with -n, and without --in-place";
  } else if (session.report().run.ranks < 2) {
    obstacle = "it needs 2 ranks or more";
  } else {
    try {
      const auto variables = launch::probe_variables(driver.variant());
      auto found = wants_algorithms ? algorithms::algorithms_of(driver.library(), variables)
                                    : algorithms::components_of(driver.library(), variables,
                                                                session.report().run.hosts.size());
      if (!found.empty()) return found;
      obstacle = driver.library().title() + " lists none through MPI_T";
    } catch (const UsageError& error) {
      obstacle = error.what();
    }
  }
  session.report().findings.push_back(report::inconclusive(
      {}, fmt::format("--{} forced nothing: {}", wants_algorithms ? "algorithms" : "components",
                      obstacle)));
  return {};
}

void run_forced(const std::vector<Forced>& kinds, Session& session, const harness::Cases& cases,
                const CommandFor& command_for, int rounds) {
  if (kinds.empty()) return;
  report::Report& report = session.report();
  const std::vector<report::CaseResult> unforced = report.cases;
  launch::Work work = session.work(cases);
  work.rounds = rounds;
  const auto run = [&](algorithms::ForcedRuns& forced_runs) {
    if (forced_runs.empty()) return;
    ShownRuns recorder(work, forced_runs, session);
    launch::Driver& driver = session.driver();
    driver.run(plan_for(forced_runs, work, unforced, driver.variant(), report.run.ranks), work,
               recorder);
  };
  // The stored report stays that of an unfinished run meanwhile.
  for (const Forced kind : kinds) {
    const algorithms::Algorithms all = find_forced(kind, session);
    if (!all.empty())
      conclude(make_study(all, work, unforced, report.run, run), cases, unforced, report);
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (report.cases[i].message.find("\nrerun: ") == std::string::npos)
      add_rerun(report.cases[i], [&] { return session.rerun(cases[i], command_for); });
  }
}

}  // namespace commtest::cmd
