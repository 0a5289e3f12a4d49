#include "core/launch/plan.hpp"

#include <gtest/gtest.h>

#include "core/launch/launcher.hpp"
#include "core/launch/outer_job.hpp"
#include "core/launch/outer_launcher.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

using harness::Effect;
using harness::FaultTolerance;
using report::Status;

const harness::Cases kCases = {
    {.id = "op.plain"},
    {.id = "ulfm.agree", .needs = {.fault_tolerance = FaultTolerance::on}},
    {.id = "ulfm.kill", .effect = Effect::kills},
    {.id = "op.many", .needs = {.ranks = 9}},
    {.id = "op.large", .needs = {.symbols = {"MPI_Allreduce_c"}}},
};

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

TEST(Plan, WithoutFreshJobsRoundsShareTheOneJob) {
  const Plan plan = make_plan({kCases, {}, {}, 3}, situation(true, false));
  EXPECT_EQ(plan.home->slots.size(), 3U);
  EXPECT_TRUE(plan.fresh.empty());
  EXPECT_EQ(std::ranges::count(plan.unrunnable, true, &Unrunnable::needs_fresh_job), 2);
}

TEST(Plan, ACaseKnownToCrashLeavesTheUsersJobAlone) {
  const known::Issue crash{.cases = {"op.plain"}, .statuses = {Status::crash}};
  const Plan plan = make_plan({{kCases[0]}, {}, {crash}}, situation(true, true));
  EXPECT_TRUE(plan.home->slots.empty());
  EXPECT_TRUE(plan.fresh.at(0).isolated);
}

TEST(OuterJob, ABatchScriptIsNoRank) {
  Environment variables = {{"SLURM_JOB_ID", "7"}, {"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "8"}};
  EXPECT_FALSE(find_outer_job(variables));
  EXPECT_EQ(allocation_size(variables), 8);
  variables.insert({{"SLURM_STEP_ID", "0"}, {"SLURM_STEP_NUM_TASKS", "6"}});
  EXPECT_EQ(find_outer_job(variables)->size, 6);
}

TEST(OuterJob, InnerJobsGetTheUsersSettingsAndNoneOfTheJobs) {
  const auto flags = settings_among(split_words(
      "mpirun -n 4 --mca btl self,tcp --prtemca ess env --hostfile h -x A=1 --bind-to core"));
  EXPECT_EQ(shell_line(flags), "--mca btl self,tcp -x A --bind-to core");

  const Environment kept = {
      {"OMPI_MCA_pml", "ob1"}, {"OMPI_ALLOW_RUN_AS_ROOT", "1"}, {"PATH", "/bin"}};
  Environment all = {
      {"OMPI_COMM_WORLD_RANK", "0"}, {"PMIX_RANK", "0"}, {"OMPI_MCA_orte_hnp_uri", "x"}};
  all.insert(kept.begin(), kept.end());
  EXPECT_EQ(without_job_variables(all), kept);
  EXPECT_EQ(mpi_settings(all), Environment({{"OMPI_MCA_pml", "ob1"}}));
}

TEST(Launcher, AFreshJobKeepsTheHostsAndTheirRanks) {
  const harness::Variant variant{
      .library = {.abi = "openmpi"},
      .launcher = {"mpirun"},
      .placement = same_placement({{"a", "10.0.0.1", {0, 1}}, {"b", "b", {2}}}),
      .fault_tolerant = true};
  EXPECT_EQ(shell_line(launcher_prefix(variant)),
            "mpirun --with-ft ulfm --host 10.0.0.1:2,b:1 -n 3");
}

TEST(Launcher, AVariantsEnvironmentWinsOverTheUsersAndTheUsersOverDefaults) {
  const Launcher launcher({{"A", "user"}, {"OMPI_MCA_mpi_yield_when_idle", "0"}});
  const harness::Variant variant{
      .library = {.abi = "openmpi"}, .launcher = {"mpirun"}, .environment = {{"A", "variant"}}};
  const Environment variables = launcher.environment(variant, true);
  EXPECT_EQ(variables.at("A"), "variant");
  EXPECT_EQ(variables.at("OMPI_MCA_mpi_yield_when_idle"), "0");
  EXPECT_EQ(variables.at("OMPI_MCA_hwloc_base_binding_policy"), "none");
}

}  // namespace
}  // namespace commtest::launch
