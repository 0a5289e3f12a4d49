#include "core/harness/problem.hpp"

#include <gtest/gtest.h>

#include <array>

#include "core/harness/context.hpp"
#include "core/harness/worker_command.hpp"
#include "core/support/json_file.hpp"

namespace commtest::harness {
namespace {

struct NoUplink : Uplink {
  void entering(const char* /*call*/, TrialStep /*step*/, int /*start*/) override {}
  void entering_trial(const TrialKey& /*key*/, const TrialPlace& /*place*/) override {}
  void leaving_trial() override {}
  void announce_trial() override {}
  void found(const Problem& /*problem*/) override {}
  void publish(const Json& /*data*/) override {}
  void die(const Outcome& /*outcome*/, std::int64_t /*microseconds*/) override {}
  void renew_deadline() override {}
  void give_up(const Problem& /*problem*/) override {}
};

struct Checks : testing::Test {
  Settings settings;
  NoUplink uplink;
  TrialPlan plan;
  Progress progress;
  Context t{3, 4, settings, uplink, "op.a", plan, progress};

  const Problem& last() const { return t.outcome().problems.back(); }
};

TEST_F(Checks, AFailedCheckIsDataAndKeepsTheTextThatStoredFilesMatch) {
  const auto comm = t.on("comm", "MPI_COMM_SELF");
  const auto count = t.with("count", 5);
  t.entering("MPI_Bcast(data, 5, MPI_INT, 0, comm)");
  t.equal("the first element", 7, 1);
  EXPECT_EQ(last().text(),
            "the first element: expected 1, observed 7 [on MPI_COMM_SELF; count=5; after "
            "MPI_Bcast(data, 5, MPI_INT, 0, comm)]");
  EXPECT_EQ(last().kind, "wrong-value");
  EXPECT_EQ(last().call, "MPI_Bcast");
  EXPECT_EQ(last().arguments, (Arguments{{"comm", "MPI_COMM_SELF"}, {"count", "5"}}));
  EXPECT_EQ(last().expected, "1");
  EXPECT_EQ(last().observed, "7");
  EXPECT_EQ(last().ranks, RankSet{3});
}

TEST_F(Checks, SetUpIsNotBlamedAndASubjectMayNameItsCall) {
  t.entering("MPIX_Comm_shrink(comm, &made)");
  t.setting_up("MPI_Group_size(group, &size)");
  t.equal("the ranks in a message of 256 KiB with MPI_TAG_UB", 1, 2);
  EXPECT_EQ(last().call, "MPIX_Comm_shrink");
  t.equal("the flag of MPIX_Comm_agree", 1, 2);
  EXPECT_EQ(last().call, "MPIX_Comm_agree");
}

TEST_F(Checks, AProblemHasItsTrialsKeyItsStepAndItsStart) {
  const auto comm = t.on("comm", "MPI_COMM_SELF");
  t.trial({"MPI_Bcast_init", {{"count", 3}}, {{"serial", 9}}}, [&] {
    t.at_start(2);
    t.setting_up("MPI_Wait(&request, &status)", TrialStep::wait);
    t.fail("MPI_Wait", {ProblemKind::wrong_error});
    EXPECT_EQ(last().step, "wait");
    t.equal("the first element", 7, 1);
  });
  EXPECT_EQ(last().function, "MPI_Bcast_init");
  EXPECT_EQ(last().step, "check");
  EXPECT_EQ(last().arguments,
            (Arguments{{"comm", "MPI_COMM_SELF"}, {"count", "3"}, {"start", "2"}}));
  EXPECT_EQ(last().trial, (Arguments{{"serial", "9"}}));
}

TEST_F(Checks, AKnownSightingTakesNoOtherIntoItsProblem) {
  plan.expected = {{"long", {{{"op.*"}, {"MPI_Scan"}, {{"count", {.from = 100}}}, {{}}}}}};
  for (const int count : {1000, 5, 2000})
    t.trial({"MPI_Scan_c", {{"count", count}}}, [&] { t.equal("the sum", 7, 1); });
  const std::vector<Problem>& problems = t.outcome().problems;
  ASSERT_EQ(problems.size(), 2U);
  EXPECT_EQ(problems[0].known_issue, "long");
  EXPECT_EQ(problems[0].count, 2);
  EXPECT_EQ(problems[1].known_issue, "");
}

TEST(Label, GivesBackItsParts) {
  std::array<char, kMostLabelBytes> fields{};
  std::array<char, 2 * kMostLabelBytes> memory{};
  const TrialKey key = {"MPI_Scan_init",
                        {{"datatype", "a struct, with=gaps"}, {"count", 3}},
                        {{"phase", 37}},
                        "MPI_SUM on it"};
  write_trial_fields(fields, key, {"0-3", 12, 10, 4, 5});
  const Position position = read_label(write_label(memory, "", fields.data(), TrialStep::wait, 2));
  EXPECT_EQ(position.text,
            "MPI_Scan_init with MPI_SUM on it, count=3, datatype=a struct, with=gaps");
  EXPECT_EQ(position.call.name, "MPI_Scan_init");
  EXPECT_EQ(position.call.step, "wait");
  EXPECT_EQ(position.call.arguments.at("start"), "2");
  EXPECT_EQ(position.call.trial, (Arguments{{"phase", "37"}}));
  EXPECT_EQ(position.place.index, 12);
  EXPECT_EQ(read_label("a wait for the other living ranks").call.name, "");
}

TEST(Label, HasAllOfAStoredTrialOrNone) {
  std::array<char, kMostLabelBytes> fields{};
  write_trial_fields(fields, {"MPI_Pack", {}, {{"use", 1}, {"datatype", std::string(3000, 'x')}}},
                     {});
  EXPECT_EQ(read_label(fields.data()).call.function, "MPI_Pack");
  EXPECT_TRUE(read_label(fields.data()).call.trial.empty());
}

TEST(WorkerCommand, ASpecComesBackUnchanged) {
  WorkerCommand command{WorkerRole::follower,
                        "/opt/my mpi/libmpi.so.40",
                        {.token = "t", .steps = {{"op.a", 1.5}}, .start = Start::multiple}};
  command.spec.settings = {.seed = ~0ULL,
                           .table = TableLayout{"p", {9, {"s", "", "pod", {1, 0}, {4, -1}}}},
                           .suite_options = {{"k", "v"}}};
  const WorkerCommand back = WorkerCommand::parse(command.words()).value();
  EXPECT_EQ(back.role, WorkerRole::follower);
  EXPECT_EQ(back.library, command.library);
  EXPECT_EQ(dump_json(back.spec), dump_json(command.spec));
  EXPECT_EQ(back.spec.settings.seed, ~0ULL);
  EXPECT_EQ(back.spec.settings.table->servers.at(8).devices, std::vector({4, -1}));
  EXPECT_FALSE(WorkerCommand::parse({"commtest", "--filter", "worker", "probe", "x"}));
}

}  // namespace
}  // namespace commtest::harness
