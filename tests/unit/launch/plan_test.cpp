#include "core/launch/plan.hpp"

#include <gtest/gtest.h>

namespace commtest::launch {
namespace {

using harness::Effect;
using harness::FaultTolerance;
using report::Status;

const harness::Cases kCases = {
    {.id = "topology.placement", .needs = {.users_job = true}},
    {.id = "ulfm.agree", .needs = {.fault_tolerance = FaultTolerance::on}},
    {.id = "ulfm.kill", .effect = Effect::kills},
    {.id = "op.many", .needs = {.ranks = 9}},
    {.id = "op.large", .needs = {.symbols = {"MPI_Allreduce_c"}}},
};
const harness::Cases kPlain = {{.id = "op.plain"}};

known::Issue crash_in(const char* id, int min_hosts = 1) {
  return {.expected = {.trials = {{.cases = {id}, .ends_job = true}}, .min_hosts = min_hosts}};
}

Situation situation(bool home, bool fresh) {
  return {.variant = {.library = {.lacks = {"MPI_Allreduce_c"}}, .placement = {4}},
          .has_home_job = home,
          .can_start_jobs = fresh};
}

TEST(Plan, OnlyHarmlessCasesRunInPlace) {
  const Plan plan = make_plan({kCases, {}, {}}, situation(true, true));
  ASSERT_EQ(plan.home->slots.size(), 1U);
  ASSERT_EQ(plan.fresh.size(), 2U);
  EXPECT_TRUE(plan.variants.at(plan.fresh[0].variant).fault_tolerant && !plan.fresh[0].isolated);
  EXPECT_TRUE(plan.variants.at(plan.fresh[1].variant).fault_tolerant && plan.fresh[1].isolated);
  EXPECT_EQ(plan.unrunnable.at(0).status, Status::skip);
  EXPECT_EQ(plan.unrunnable.at(1).status, Status::unsupported);
}

TEST(Plan, ACaseLeavesTheUsersJobUnlessItIsAboutThatJob) {
  const Plan plan = make_plan({kPlain, {}, {}}, situation(true, true));
  EXPECT_TRUE(plan.home->slots.empty());
  EXPECT_FALSE(plan.fresh.at(0).isolated);
}

TEST(Plan, WithoutFreshJobsRoundsShareTheOneJob) {
  const Plan plan = make_plan({kCases, {}, {}, 3}, situation(true, false));
  EXPECT_EQ(plan.home->slots.size(), 3U);
  EXPECT_TRUE(plan.fresh.empty());
  EXPECT_EQ(std::ranges::count(plan.unrunnable, true, &Unrunnable::needs_fresh_job), 2);
}

TEST(Plan, ACaseKnownToCrashLeavesTheUsersJobAlone) {
  const known::Issue crash = crash_in("topology.*");
  const Plan plan = make_plan({{kCases[0]}, {}, {crash}}, situation(true, true));
  EXPECT_TRUE(plan.home->slots.empty());
  EXPECT_TRUE(plan.fresh.at(0).isolated);
}

TEST(Plan, ACrashThatNeedsTwoHostsCostsOneHostNoJob) {
  const known::Issue crash = crash_in("op.plain", 2);
  const auto is_isolated = [&](const Situation& given) {
    const Plan plan = make_plan({kPlain, {}, {crash}}, given);
    return !plan.fresh.empty() && plan.fresh.front().isolated;
  };
  Situation given = situation(false, true);
  given.variant.launcher = {"mpiexec"};
  EXPECT_FALSE(is_isolated(given));
  given.has_home_job = true;
  EXPECT_TRUE(is_isolated(given));
  given.has_home_job = false;
  given.variant.placement.hosts = {{"a", 2}, {"b", 2}};
  EXPECT_TRUE(is_isolated(given));
}

TEST(Plan, AcrossHostsACaseThatStartsMpiItselfRunsAlone) {
  const harness::Cases cases = {{.id = "session.alone", .needs = {.start = harness::Start::none}}};
  Situation given = situation(false, true);
  given.variant.launcher = {"mpiexec"};
  EXPECT_FALSE(make_plan({cases, {}, {}}, given).fresh.at(0).quiet);
  given.variant.placement.hosts = {{"a", 2}, {"b", 2}};
  EXPECT_TRUE(make_plan({cases, {}, {}}, given).fresh.at(0).quiet);
}

}  // namespace
}  // namespace commtest::launch
