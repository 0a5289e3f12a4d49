// Cases of many trials through the driver, with the workers' own gate and a made-up library.

#include <gtest/gtest.h>

#include <functional>

#include "core/harness/journal.hpp"
#include "core/known/baseline.hpp"
#include "core/known/known_issues.hpp"
#include "core/launch/process.hpp"
#include "core/launch/supervisor.hpp"
#include "core/launch/verdict.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "tests/unit/launch/finished_job.hpp"

namespace commtest::launch {
namespace {

using harness::Status;

// How the library ends a trial: with the name of a signal, "silently", or "" if it does not.
using Ends = std::function<std::string(const std::string& function, int count)>;

// In each case, one rank tries MPI_Scan and MPI_Exscan with the counts 1 to 10.
struct TwentyTrials : JobStarter {
  using Kind = harness::Record::Kind;

  std::unique_ptr<JobProcess> start(const harness::Variant& /*variant*/,
                                    const harness::JobSpec& spec, bool /*shares_cores*/) override {
    deadlines.push_back(spec.steps.front().timeout_seconds);
    Pipe pipe;
    int step = harness::kInitStep;
    send = [&](const harness::Record& record) {
      write_lines(pipe.write_end.get(), spec.token, record.kind, 0, step, encode_body(record));
    };
    print = [&](std::string_view text) { write_all(pipe.write_end.get(), text); };
    send({.kind = Kind::hello, .hosts = {{"n0", "n0", {0}}}});
    bool is_whole = std::ranges::all_of(spec.steps, [&](const harness::JobSpec::Step& one) {
      ++step;
      return play(spec.trials, one);
    });
    if (is_whole) {
      ++step;
      send({.kind = Kind::start});
      is_whole = !spoils_finalize(spec.trials);
      if (is_whole) send({.kind = Kind::bye});
    }
    return std::make_unique<FinishedJob>(std::move(pipe.read_end), !is_whole);
  }

  bool play(const harness::TrialPlan& plan, const harness::JobSpec::Step& step) {
    send({.kind = Kind::start});
    harness::Outcome outcome{.ranks = {0}, .checks = 1};
    harness::TrialGate gate(step.case_id, 0, plan, step.progress);
    bool is_first = true;
    for (int trial = 0; trial < 20; ++trial) {
      const int count = trial / 2 + 1;
      const harness::TrialKey key = {trial % 2 == 0 ? "MPI_Scan" : "MPI_Exscan",
                                     {{"count", count}}};
      const auto place = gate.admit({0}, key, outcome);
      if (!place) continue;
      ++made;
      if (std::exchange(is_first, false) || step.progress.is_traced)
        send({.kind = Kind::trial, .text = label_of(key, *place)});
      const std::string end = ends(key.function, count);
      if (end.starts_with("SIG"))
        send({.kind = Kind::died, .text = "died of " + end + ";" + label_of(key, *place)});
      if (!end.empty() && !step.progress.is_traced) print("the library's last words\n");
      if (!end.empty()) return false;
      gate.release(*place);
    }
    send({.kind = Kind::end, .outcome = outcome});
    return true;
  }

  bool spoils_finalize(const harness::TrialPlan& plan) const {
    return has_late_effects && !plan.witness_of.empty();
  }

  Ends ends;
  bool has_late_effects = false;  // held trials seem to work, and MPI_Finalize then ends the job
  std::function<void(const harness::Record&)> send;
  std::function<void(std::string_view)> print;  // the launcher loses this in a traced job
  std::vector<double> deadlines;                // one for each job
  int made = 0;
};

Ends from_count(int first, const char* signal, const char* only = "MPI_*") {
  return [=](const std::string& function, int count) {
    return count >= first && glob_matches(only, function) ? signal : "";
  };
}

class Trials : public testing::Test, public ResultObserver {
 protected:
  void finished(const Slot& slot, const CaseRun& run,
                const std::vector<harness::Host>& hosts) override {
    report.cases.at(slot.index) = judge(cases[slot.index].id, run, hosts, issues);
  }

  // The result of the first case.
  const report::CaseResult& run(Ends ends, Batch batch = {}) {
    library = {};
    library.ends = std::move(ends);
    library.has_late_effects = has_late_effects;
    report = {.run = {.ranks = 1}, .cases = std::vector<report::CaseResult>(cases.size())};
    for (int index = 0; index < std::ssize(cases); ++index) batch.slots.push_back({index});
    Supervisor(work, options, *this).run({batch}, {{.placement = {1}}}, library);
    return report.cases.front();
  }

  void record_long_aborts() {
    issues = known::parse_issues(R"({"format": "commtest-known-issues", "version": 2, "issues": [{
        "id": "long", "reason": "r", "impact": "crash", "functions": "MPI_Scan", "libraries": {"M": {}},
        "trials": [{"case": "op.*", "function": ["MPI_Scan", "MPI_Exscan"], "arguments": {"count": {"from": 7}},
                    "outcomes": [{"kind": "crash", "signal": "SIGABRT", "step": "call"}, {"kind": "hang"}]}]}]})",
                                 "test");
  }

  static std::vector<std::int64_t> counts(const report::CaseResult& result) {
    return {result.trials.run, result.trials.blocked, result.trials.not_reached};
  }
  using Counts = std::vector<std::int64_t>;

  harness::Cases cases = {{.id = "op.a"}};
  harness::Settings settings;
  known::Issues issues;
  Work work{cases, settings, issues};
  Options options;
  bool has_late_effects = false;
  TwentyTrials library;
  report::Report report;
};

TEST_F(Trials, ACrashCostsOneTrial) {
  const auto& result = run([](const std::string& function, int count) {
    return function == "MPI_Scan" && count % 4 == 0 ? "SIGSEGV" : "";
  });
  EXPECT_EQ(result.status, Status::crash);
  EXPECT_EQ(counts(result), (Counts{20, 0, 0}));
  EXPECT_EQ(library.made, 20);
  ASSERT_EQ(result.problems.size(), 2U);
  EXPECT_EQ(result.problems[1].arguments.at("count"), "8");
}

TEST_F(Trials, AWitnessJobMayEndInFinalizeOnlyIfItsRecordSaysSo) {
  has_late_effects = true;
  record_long_aborts();
  EXPECT_EQ(run(from_count(11, "")).status, Status::crash);
  issues[0].expected.trials[0].outcomes[0] = {{"kind", {{"crash"}}}, {"step", {{"MPI_Finalize"}}}};
  EXPECT_EQ(run(from_count(11, "")).status, Status::known);
}

TEST_F(Trials, AJobThatEndsWithoutAWordIsTracedToItsTrial) {
  const auto& result = run([](const std::string& function, int count) {
    return function == "MPI_Exscan" && count == 4 ? "silently" : "";
  });
  EXPECT_EQ(counts(result), (Counts{20, 0, 0}));
  ASSERT_EQ(result.problems.size(), 1U);
  EXPECT_EQ(result.problems[0].function, "MPI_Exscan");
  EXPECT_EQ(result.problems[0].arguments.at("count"), "4");
  EXPECT_TRUE(result.problems[0].symptom.ends_with("the library's last words"));
}

TEST_F(Trials, TheCaseAfterATracedOneIsTracedToo) {
  cases.push_back({.id = "op.b"});
  run([](const std::string& function, int count) {
    return function == "MPI_Exscan" && count == 4 ? "silently" : "";
  });
  ASSERT_EQ(report.cases[1].problems.size(), 1U);
  EXPECT_EQ(report.cases[1].problems[0].arguments.at("count"), "4");
}

TEST_F(Trials, ASilentEndThatDoesNotComeAgainStillFails) {
  bool is_first = true;
  const auto once = [&](const std::string&, int) {
    return std::exchange(is_first, false) ? "silently" : "";
  };
  EXPECT_EQ(run(once).status, Status::crash);
}

TEST_F(Trials, AFunctionThatAlwaysCrashesIsGivenUpAndTheOtherIsNot) {
  EXPECT_EQ(counts(run(from_count(1, "SIGSEGV", "MPI_Scan"))), (Counts{14, 0, 6}));
}

TEST_F(Trials, OneWitnessOfEachFunctionBlocksTheOthersInEveryCase) {
  record_long_aborts();
  cases.push_back({.id = "op.b"});
  const auto& result = run(from_count(7, "SIGABRT"));
  EXPECT_EQ(counts(result), (Counts{14, 6, 0}));
  EXPECT_EQ(counts(report.cases[1]), (Counts{12, 8, 0}));
  EXPECT_EQ(result.status, Status::known);
  EXPECT_EQ(report.cases[1].status, Status::known);
  EXPECT_EQ(library.deadlines.size(), 3U);
}

TEST_F(Trials, ATrialThatMayDamageMemoryStaysOutOfTheJobOfAKnownHang) {
  issues = known::parse_issues(R"({"format": "commtest-known-issues", "version": 2, "issues": [
      {"id": "any", "reason": "r", "impact": "hang", "functions": "MPI_Scan", "libraries": {"M": {}},
       "trials": [{"case": "op.*", "function": "MPI_Scan", "outcomes": [{"kind": "hang"}]}]},
      {"id": "one", "reason": "r", "impact": "crash", "functions": "MPI_Scan", "libraries": {"M": {}},
       "trials": [{"case": "op.*", "function": "MPI_Scan", "arguments": {"count": 3},
                   "outcomes": [{"kind": "crash", "signal": "SIGSEGV"}, {"kind": "stray-write"}]}]}]})",
                               "test");
  std::size_t damaged_job = 0;
  const auto& result = run([&](const std::string& function, int count) {
    const bool is_damaged = damaged_job == library.deadlines.size();
    if (function == "MPI_Scan" && count == 3) damaged_job = library.deadlines.size();
    return is_damaged ? "SIGSEGV" : "";
  });
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(counts(result), (Counts{20, 0, 0}));
}

TEST_F(Trials, WithoutAWitnessAllRun) {
  record_long_aborts();
  EXPECT_EQ(run(from_count(11, "SIGABRT")).status, Status::pass);
  EXPECT_EQ(library.made, 20);
  EXPECT_EQ(counts(run(from_count(7, "SIGABRT", "MPI_Scan"))), (Counts{17, 3, 0}));
}

TEST_F(Trials, AnotherSignalOrAnotherArgumentIsNew) {
  record_long_aborts();
  EXPECT_EQ(run(from_count(7, "SIGSEGV")).status, Status::crash);
  EXPECT_EQ(run(from_count(6, "SIGABRT")).status, Status::crash);
}

TEST_F(Trials, OnlyAWitnessWaitsShortlyAndNeverUnderATimeout) {
  record_long_aborts();
  run(from_count(11, ""));
  EXPECT_EQ(library.deadlines, (std::vector{60.0, 1.5, 1.5}));
  options.timeout_seconds = 30;
  run(from_count(11, ""));
  EXPECT_EQ(library.deadlines, (std::vector{30.0, 30.0, 30.0}));
}

TEST_F(Trials, TheOnlyJobLeavesHeldTrialsOutAndPassesNothing) {
  record_long_aborts();
  const auto& result = run(from_count(7, "SIGABRT"), {.home = true});
  EXPECT_EQ(result.status, Status::skip);
  EXPECT_EQ(counts(result), (Counts{12, 8, 0}));
}

TEST_F(Trials, ABaselineExcusesItsOwnCrashesAndNoOthers) {
  run(from_count(5, "SIGABRT", "MPI_Scan"));
  known::Baseline baseline;
  baseline.add(report);
  issues = baseline.issues();
  const auto& again = run(from_count(5, "SIGABRT", "MPI_Scan"));
  EXPECT_EQ(again.status, Status::known);
  EXPECT_EQ(counts(again), (Counts{20, 0, 0}));
  EXPECT_EQ(run(from_count(5, "SIGSEGV", "MPI_Scan")).status, Status::crash);
  EXPECT_EQ(run(from_count(1, "SIGABRT", "MPI_Scan")).status, Status::crash);
  EXPECT_EQ(run(from_count(5, "SIGABRT", "MPI_Exscan")).status, Status::crash);
}

TEST_F(Trials, FailFastStartsNoJobAfterANewProblem) {
  work.fails_fast = true;
  EXPECT_EQ(run(from_count(3, "SIGSEGV")).status, Status::crash);
  EXPECT_EQ(library.deadlines.size(), 1U);
}

}  // namespace
}  // namespace commtest::launch
