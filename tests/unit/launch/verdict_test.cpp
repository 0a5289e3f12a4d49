#include "core/launch/verdict.hpp"

#include <gtest/gtest.h>

#include <csignal>

#include "core/known/known_issues.hpp"
#include "core/launch/job_log.hpp"
#include "tests/unit/launch/finished_job.hpp"

namespace commtest::launch {
namespace {

using harness::Problem;
using harness::Record;
using Kind = Record::Kind;
using report::Status;

const std::vector<harness::Host> kHosts = {{"n0", "n0", {0, 1}}, {"n1", "n1", {2, 3}}};

known::Issues issues() {
  return known::parse_issues(R"({"format": "commtest-known-issues", "version": 1, "issues": [
      {"id": "min", "library": "Open MPI", "versions": {"from": "4.1", "to": "5.0.11"},
       "case": "op.*", "symptom": "^MIN: as unsigned", "reason": "r"},
      {"id": "hang", "library": "Open MPI", "versions": {"from": "5", "to": "5"}, "status": "timeout",
       "case": "op.a", "symptom": "shrink", "reason": "r", "ranks": {"from": 2, "to": 4}}]})",
                             "test");
}

report::CaseResult judged(std::vector<harness::Problem> problems,
                          std::optional<Problem> trouble = {}) {
  return judge("op.a",
               {{.checks = 1, .problems = std::move(problems)}, 0, std::move(trouble), "default"},
               kHosts, issues());
}

const Problem kKnown{
    .kind = "wrong-value", .subject = "MIN", .symptom = "as unsigned", .ranks = {0}};
const Problem kOther{.kind = "wrong-value",
                     .subject = "MIN",
                     .symptom = "expected 1, observed 7",
                     .example = "count=2",
                     .ranks = {3}};

Problem stopped(Status status, const char* text) {
  return {.status = status, .kind = status == Status::crash ? "crash" : "hang", .symptom = text};
}

TEST(Verdict, ACaseThatCheckedNothingIsAnError) {
  EXPECT_EQ(judge("op.a", {}, kHosts, {}).status, Status::error);
  EXPECT_EQ(judged({}).status, Status::pass);
}

TEST(Verdict, AKnownDefectHidesNoOther) {
  EXPECT_EQ(judged({kKnown}).status, Status::known);
  EXPECT_EQ(judged({kKnown}).raw_status, Status::fail);
  const auto both = judged({kKnown, kOther});
  EXPECT_EQ(both.status, Status::fail);
  EXPECT_TRUE(both.message.starts_with("MIN: expected 1, observed 7 [count=2] (rank 3 on n1)\n"));
}

TEST(Verdict, EachProblemSaysWhereItWasAndWhatExplainsIt) {
  const auto problems = judged({kKnown, kOther}).problems;
  ASSERT_EQ(problems.size(), 2U);
  EXPECT_EQ(problems[0].known_issue, "min");
  EXPECT_EQ(problems[0].hosts, std::vector<std::string>{"n0"});
  EXPECT_EQ(problems[1].known_issue, "");
  EXPECT_EQ(problems[1].hosts, std::vector<std::string>{"n1"});
  EXPECT_EQ(problems[1].variant, "default");
}

TEST(Verdict, AKnownHangExcusesOnlyThatHang) {
  const Problem hang = stopped(Status::timeout, "in shrink");
  EXPECT_EQ(judged({}, hang).status, Status::known);
  EXPECT_EQ(judged({kOther}, hang).status, Status::fail);
  EXPECT_EQ(judged({}, stopped(Status::crash, "in shrink")).status, Status::crash);
  EXPECT_EQ(judged({}, stopped(Status::timeout, "in dup")).status, Status::timeout);
}

TEST(Verdict, AnIntermittentCrashExcusesNothingFoundBeforeIt) {
  known::Issues entries = issues();
  entries.at(1).expected.trials.at(0).outcomes.at(0).at("kind") = {{"crash"}};
  entries.at(1).defect.intermittent = true;
  const CaseRun crash{{.problems = {kOther}}, 0, stopped(Status::crash, "in shrink")};
  EXPECT_EQ(judge("op.a", crash, kHosts, entries).status, Status::fail);
}

TEST(Verdict, AnIntermittentEntryExplainsOnlySoManyRuns) {
  known::Issues entries = issues();
  entries.at(0).max_rate = 0.2;
  const auto status_with = [&](int bad_runs) {
    Repeats repeats;
    for (int run = 0; run < 20; ++run) repeats.add(run < bad_runs ? judged({kKnown}) : judged({}));
    return repeats.combined(entries).status;
  };
  EXPECT_EQ(status_with(8), Status::known);  // chance gives this in 3%
  EXPECT_EQ(status_with(9), Status::fail);   // and this in just under 1%
}

TEST(Verdict, ARecordThatDoesNotHoldStillNamesTheProblem) {
  known::Issues entries = issues();
  const CaseRun run{{.checks = 1, .problems = {kKnown}}};
  entries.at(0).standing = known::Standing::fixed;
  const auto regression = judge("op.a", run, kHosts, entries);
  EXPECT_EQ(regression.status, Status::fail);
  EXPECT_NE(regression.message.find("regression of min"), std::string::npos);
  entries.at(0).standing = known::Standing::foreign;
  const auto elsewhere = judge("op.a", run, kHosts, entries);
  EXPECT_EQ(elsewhere.status, Status::fail);
  EXPECT_NE(elsewhere.message.find("as in min"), std::string::npos);
}

TEST(Verdict, TrialsThatDidNotRunAreNoPass) {
  CaseRun run{{.checks = 1, .trials = {.run = 5}}};
  run.outcome.leave(2, "min");
  EXPECT_EQ(judge("op.a", run, kHosts, issues()).status, Status::known);
  run.outcome.leave(1, "");
  EXPECT_EQ(judge("op.a", run, kHosts, issues()).status, Status::not_run);
}

TEST(Verdict, RanksThatDisagreeFailTheCase) {
  const CaseRun split{
      {.checks = 4, .uniform = {{"flag", {"MPIX_Comm_agree", {{"1", {0, 1, 2}}, {"9", {3}}}}}}}};
  const auto result = judge("ulfm.a", split, kHosts, {});
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_NE(result.message.find("1 on ranks 0-2 but 9 on rank 3"), std::string::npos);
  EXPECT_EQ(result.problems.at(0).kind, "disagreement");
  EXPECT_EQ(result.problems.at(0).call, "MPIX_Comm_agree");
}

TEST(Verdict, OneBadRunOfSeveralStands) {
  Repeats repeats;
  for (const auto& run : {judged({}), judged({kOther}), judged({})}) repeats.add(run);
  const auto result = repeats.combined(issues());
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_TRUE(result.message.starts_with("failed in 1 of 3 runs"));
}

TEST(Verdict, AnEntryIsStaleOnlyIfAllItsCasesRan) {
  report::Report run{.run = {.ranks = 8, .hosts = {"n0"}}, .cases = {judged({})}};
  EXPECT_EQ(stale_entries(issues(), {"op.a"}, run).size(), 1U);
  EXPECT_TRUE(stale_entries(issues(), {"op.a", "op.b"}, run).empty());
  run.cases[0].trials.blocked = 1;
  EXPECT_TRUE(stale_entries(issues(), {"op.a"}, run).empty());
}

JobLog started_case() {
  JobLog log(1);
  log.add({.kind = Kind::hello, .hosts = kHosts});
  log.add({.kind = Kind::start, .step = 0});
  return log;
}

TEST(JobLog, ACaseIsCompleteOnlyWhenEveryRankIsAccountedFor) {
  JobLog log = started_case();
  log.add({.kind = Kind::end, .step = 0, .outcome = {.ranks = {0, 1, 3}}});
  log.add({.kind = Kind::bye, .step = 1});
  EXPECT_FALSE(log.is_complete(0));
  EXPECT_EQ(log.trouble({})->problem.symptom,
            "rank 2 on n1 vanished unordered, before finishing the case");

  log.add({.kind = Kind::dying, .rank = 2, .step = 0, .outcome = {.ranks = {2}}});
  EXPECT_TRUE(log.is_complete(0));
  EXPECT_FALSE(log.trouble({}));
}

TEST(JobLog, ACrashNamesItsCallAndArguments) {
  JobLog log = started_case();
  const std::string label = label_of({"MPI_Scan", {{"op", "MPI_SUM"}}}, {"0-3", 7});
  log.add({.kind = Kind::died, .rank = 3, .step = 0, .text = "died of SIGSEGV;" + label});
  const auto [crash, place] = *log.trouble({});
  EXPECT_EQ(crash.text(), "rank 3 on n1 died of SIGSEGV in or after MPI_Scan with op=MPI_SUM");
  EXPECT_EQ(place.index, 7);
  EXPECT_EQ(crash.signal, "SIGSEGV");
  EXPECT_EQ(crash.step, "call");
  EXPECT_EQ(crash.kind, "crash");
  EXPECT_EQ(crash.call, "MPI_Scan");
  EXPECT_EQ(crash.arguments.at("op"), "MPI_SUM");
  EXPECT_EQ(crash.observed, "died of SIGSEGV");
  EXPECT_EQ(crash.ranks, RankSet{3});
}

TEST(JobLog, AHangIsThatOfTheRankThatIsFurthestBehind) {
  JobLog log = started_case();
  const auto late = [&](int rank, const std::string& label) {
    log.add({.kind = Kind::late, .rank = rank, .step = 0, .text = label});
  };
  late(0, label_of({"MPI_Allreduce"}, {"0-3", 10}));
  late(1, label_of({"MPI_Bcast"}, {"0-3", 9}));
  late(2, "MPI_Comm_free(&comm)");
  const auto [hang, place] = *log.trouble({.missed_deadline = 3});
  EXPECT_EQ(hang.function, "MPI_Bcast");
  EXPECT_EQ(place.index, 9);
}

TEST(JobLog, AHangIsNotThatOfAGroupThatHasFinished) {
  JobLog log = started_case();
  const std::string finished = label_of({"MPI_Scan"}, {"2", 3, 0, 1}, harness::TrialStep::clean_up);
  log.add({.kind = Kind::late, .rank = 2, .step = 0, .text = finished});
  log.add({.kind = Kind::late, .step = 0, .text = label_of({"MPI_Scan"}, {"0-1", 5, 0, 2})});
  EXPECT_EQ(log.trouble({.missed_deadline = 3})->place.group, "0-1");
}

TEST(JobLog, OnlyWhatFollowsACrashMayBeItsEffect) {
  JobLog log = started_case();
  const auto found = [&](const Problem& problem, long long written) {
    log.add(
        {.kind = Kind::problem, .step = 0, .outcome = {.problems = {problem}}, .written = written});
  };
  log.add({.kind = Kind::died, .rank = 1, .step = 0, .text = "died;", .written = 20});
  found(kOther, 10);
  found(kKnown, 30);
  const auto problems = log.outcome(0).problems;
  ASSERT_EQ(problems.size(), 2U);
  EXPECT_EQ(problems[0].status, Status::fail);
  EXPECT_EQ(problems[1].status, Status::warn);
}

TEST(JobLog, ProblemsSentEarlyAreKeptUntilTheNextCaseIsComplete) {
  JobLog log(2);
  log.add({.kind = Kind::hello, .hosts = kHosts});
  log.add({.kind = Kind::problem, .step = 0, .outcome = {.problems = {kOther}}});
  log.add({.kind = Kind::end, .step = 0, .outcome = {.ranks = {0, 1, 2, 3}, .problems = {kOther}}});
  log.add({.kind = Kind::end, .step = 1, .outcome = {.ranks = {0, 1, 2}}});
  EXPECT_EQ(log.problems_sent(0), 1U);

  log.add({.kind = Kind::end, .step = 1, .outcome = {.ranks = {3}}});
  EXPECT_EQ(log.problems_sent(0), 0U);
  EXPECT_EQ(log.outcome(0).problems.size(), 1U);
}

TEST(JobLog, BacktracesLeaveTheCauseInTheLastOutput) {
  JobLog log = started_case();
  log.add_output("Assertion failed");
  for (int frame = 0; frame < 200; ++frame) log.add_output("libmpi.so(+0x1d93) [0x7f12953d]");
  EXPECT_NE(log.trouble({})->problem.symptom.find("Assertion failed"), std::string::npos);
}

TEST(JobLog, ALauncherThatExitsZeroProvesNothing) {
  EXPECT_EQ(
      started_case().trouble({.process_end = "the launcher exited with status 0"})->problem.status,
      Status::crash);
}

TEST(JobLog, ACrashOfWhichNoRankToldHasTheLaunchersEndAsItsRule) {
  const auto rule_of = [](std::optional<int> status) {
    const Ending ending = {
        .process_end = "it ended", .signal = status ? 0 : SIGABRT, .exit_status = status};
    return started_case().trouble(ending)->problem.rule;
  };
  EXPECT_EQ(rule_of(std::nullopt), "launcher-died");
  EXPECT_EQ(rule_of(0), "status-0");
  EXPECT_EQ(rule_of(1), "other-status");
  EXPECT_EQ(rule_of(137), "other-status");
  for (const int status : {6, 11, 134, 139}) EXPECT_EQ(rule_of(status), "status-of-a-fault");
}

TEST(JobLog, ASilentRankIsDeadOnlyWhereADeathWouldGoUnnoticed) {
  JobLog log = started_case();
  log.add({.kind = Kind::late, .rank = 1, .step = 0, .text = "MPI_Recv"});
  for (const int rank : {0, 2}) log.add({.kind = Kind::waiting, .rank = rank, .step = 0});

  EXPECT_EQ(log.trouble({.missed_deadline = 3})->problem.symptom,
            "the case did not finish within 3 s\nnot arrived: rank 1 on n0, in or after MPI_Recv\n"
            "arrived: ranks 0,2 on n0, n1\nnot arrived, and silent: rank 3 on n1");
  EXPECT_EQ(log.trouble({.missed_deadline = 3, .fault_tolerant = true})->problem.status,
            Status::crash);
}

}  // namespace
}  // namespace commtest::launch
