#include "core/ab/paired_run.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/ab/findings.hpp"

namespace commtest::ab {
namespace {

using report::Status;
using Names = std::vector<std::string>;

// Plays the two jobs of each pair. A case "bench.X" times the benchmark "X".
class FakeJobs : public Runner {
 public:
  std::function<double(Side, const std::string& id)> nanoseconds = [](Side, const std::string&) {
    return 1000.0;
  };
  Both<std::string> crashes_in;  // the id of a case
  Both<bool> cannot_start{};
  Both<bool> fails_in_finalize{};
  std::size_t interrupted_after = 1000;

  std::vector<Side> went_first;  // of each launch
  std::set<std::string> pair_names;
  std::vector<int> stages;

  void run(const launch::Plan& plan, const launch::Work& work,
           launch::Observer& observer) override {
    ASSERT_EQ(plan.fresh.size(), 2U);
    const auto& options = plan.fresh.front().suite_options;
    EXPECT_EQ(options.at("name"), plan.fresh.back().suite_options.at("name"));
    EXPECT_EQ(options.at("turn") + plan.fresh.back().suite_options.at("turn"), "firstsecond");
    pair_names.insert(options.at("name"));
    went_first.push_back(side_of(plan, plan.fresh.front()));
    for (std::size_t i = 0; i < plan.fresh.front().slots.size(); ++i) {
      for (const launch::Batch& job : plan.fresh) {
        const launch::Slot slot = job.slots[i];
        if (!play(side_of(plan, job), slot, work.cases[slot.index].id, observer)) return;
      }
    }
    for (const launch::Batch& job : plan.fresh) {
      if (fails_in_finalize[side_of(plan, job)])
        observer.job_failed_after(job.slots.back(), "in MPI_Finalize");
    }
  }

  bool is_interrupted() const override { return went_first.size() >= interrupted_after; }
  std::map<std::string, std::string> options_for_turns(const std::string& pair_name,
                                                       bool goes_first) const override {
    return {{"name", pair_name}, {"turn", goes_first ? "first" : "second"}};
  }
  void stage_starting(int /*pairs*/) override { stages.push_back(0); }
  void pair_finished(const std::string& /*title*/) override { ++stages.back(); }

 private:
  static Side side_of(const launch::Plan& plan, const launch::Batch& job) {
    return plan.variants[job.variant].label == "base" ? kBase : kNew;
  }

  // Returns whether the job goes on.
  bool play(Side side, const launch::Slot& slot, const std::string& id,
            launch::Observer& observer) {
    launch::CaseRun run;
    if (!cannot_start[side]) observer.case_started(slot);
    if (cannot_start[side] || crashes_in[side] == id) {
      run.trouble = harness::Problem{.status = Status::crash, .kind = "crash", .symptom = "died"};
    } else {
      const double time = nanoseconds(side, id);
      const Json timing = {{"name", id.substr(id.find('.') + 1)},
                           {"median_ns", time},
                           {"turns", {time, time, time}}};
      observer.published(slot, timing.dump());
      run.outcome.checks = 1;
    }
    observer.finished(slot, run, {});
    return !run.trouble;
  }
};

class PairedRuns : public testing::Test {
 protected:
  PairedPlan plan{.sides = {{{.label = "base"}, {.label = "new"}}},
                  .cases = {{.id = "bench.a"}, {.id = "bench.b"}, {.id = "bench.c"}},
                  .benchmarks = {"a", "b", "c"},
                  .pairs = 4};
  FakeJobs jobs;
  report::Report written;

  PairedResult run() {
    PairedResult result = run_pairs(plan, jobs, written);
    add_timed_cases(result, plan.cases, written,
                    [](const harness::Case& test, report::CaseResult& failed) {
                      failed.rerun = "again " + test.id;
                    });
    return result;
  }

  Names timed() const {
    Names names;
    for (const report::Benchmark& benchmark : written.benchmarks) names.push_back(benchmark.name);
    return names;
  }
};

TEST_F(PairedRuns, TheSidesGoFirstInTurnsAndTheShiftIsNewOverBase) {
  jobs.nanoseconds = [](Side side, const std::string&) { return side == kNew ? 1100.0 : 1000.0; };
  const PairedResult result = run();
  EXPECT_EQ(jobs.went_first, (std::vector{kBase, kNew, kBase, kNew}));
  EXPECT_EQ(jobs.pair_names.size(), 4U);
  ASSERT_EQ(timed(), plan.benchmarks);
  ASSERT_EQ(result.benchmarks[0].shifts.size(), 4U);
  for (const double shift : result.benchmarks[0].shifts) EXPECT_NEAR(shift, std::log(1.1), 1e-9);
  EXPECT_DOUBLE_EQ(written.benchmarks[0].median_ns, 1100);
  EXPECT_EQ(verdict(written), report::Verdict::good);
}

TEST_F(PairedRuns, ACrashOfTheNewSideFailsItsCaseAndCostsOneLaunch) {
  jobs.crashes_in[kNew] = "bench.b";
  const PairedResult result = run();
  EXPECT_EQ(jobs.went_first.size(), 5U);
  ASSERT_EQ(timed(), (Names{"a", "c"}));
  EXPECT_EQ(result.benchmarks[1].shifts.size(), 4U);
  EXPECT_EQ(written.cases[1].status, Status::crash);
  EXPECT_EQ(written.cases[1].rerun, "again bench.b");
  EXPECT_EQ(written.findings.at(0).kind, "new-problem");
}

TEST_F(PairedRuns, ACrashOfTheBaseSideDecidesNothing) {
  jobs.crashes_in[kBase] = "bench.b";
  run();
  EXPECT_EQ(written.cases[1].status, Status::skip);
  EXPECT_EQ(verdict(written), report::Verdict::inconclusive);
}

TEST_F(PairedRuns, ASideThatCannotStartIsLaunchedOnce) {
  jobs.cannot_start[kNew] = true;
  run();
  EXPECT_EQ(jobs.went_first.size(), 1U);
  EXPECT_EQ(verdict(written), report::Verdict::bad);
}

TEST_F(PairedRuns, AFailureAfterTheTimingsCountsOnlyIfTheBaseHasNone) {
  jobs.fails_in_finalize = {false, true};
  run();
  EXPECT_EQ(verdict(written), report::Verdict::bad);
  written = {};
  jobs.fails_in_finalize = {true, true};
  run();
  EXPECT_EQ(verdict(written), report::Verdict::inconclusive);
}

TEST_F(PairedRuns, OnlyWhatIsUndecidedGetsASecondStage) {
  plan.pairs = tracking::kUsualPairs;
  plan.threshold = 0.025;
  jobs.nanoseconds = [&](Side side, const std::string& id) {
    if (side == kBase || id != "bench.b") return 1000.0;
    return jobs.went_first.size() % 2 == 0 ? 1100.0 : 910.0;
  };
  const PairedResult result = run();
  ASSERT_EQ(jobs.stages.size(), 2U);
  EXPECT_GE(jobs.stages[1], plan.pairs);
  EXPECT_EQ(std::ssize(result.benchmarks[0].shifts), plan.pairs);
  EXPECT_EQ(std::ssize(result.benchmarks[1].shifts), plan.pairs + jobs.stages[1]);
}

TEST_F(PairedRuns, AnInterruptKeepsThePairsSoFar) {
  jobs.interrupted_after = 2;
  EXPECT_EQ(run().benchmarks.at(0).shifts.size(), 2U);
}

}  // namespace
}  // namespace commtest::ab
