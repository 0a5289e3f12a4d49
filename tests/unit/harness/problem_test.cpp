#include "core/harness/problem.hpp"

#include <gtest/gtest.h>

#include "core/harness/context.hpp"
#include "core/harness/worker_command.hpp"
#include "core/support/json_file.hpp"

namespace commtest::harness {
namespace {

struct NoUplink : Uplink {
  void entering(const char* /*call*/) override {}
  void found(const Problem& /*problem*/) override {}
  void publish(const Json& /*data*/) override {}
  void die(const Outcome& /*outcome*/, std::int64_t /*microseconds*/) override {}
  void renew_deadline() override {}
  void give_up(const Problem& /*problem*/) override {}
};

struct Checks : testing::Test {
  Settings settings;
  NoUplink uplink;
  Context t{3, 4, settings, uplink};

  const Problem& last() const { return t.outcome().problems.back(); }
};

TEST_F(Checks, AFailedCheckIsDataAndKeepsTheTextOfRelease01) {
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

TEST(CallLabel, GivesBackItsParts) {
  const Arguments arguments = {{"datatype", "a struct, with=gaps"}, {"op", "MPI_SUM"}};
  const std::string label = call_label("MPI_Scan with MPI_SUM", arguments);
  EXPECT_EQ(text_of_label(label), "MPI_Scan with MPI_SUM");
  EXPECT_EQ(call_of_label(label).name, "MPI_Scan");
  EXPECT_EQ(call_of_label(label).arguments, arguments);
  EXPECT_EQ(call_of_label("a wait for the other living ranks").name, "");
}

TEST(WorkerCommand, ASpecComesBackUnchanged) {
  WorkerCommand command{WorkerRole::follower,
                        "/opt/my mpi/libmpi.so.40",
                        {.token = "t", .steps = {{"op.a", 1.5}}, .threads = true}};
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
