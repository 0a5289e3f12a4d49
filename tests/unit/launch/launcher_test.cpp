#include "core/launch/launcher.hpp"

#include <gtest/gtest.h>

#include "core/launch/dialect.hpp"
#include "core/launch/outer_job.hpp"
#include "core/launch/outer_launcher.hpp"
#include "core/launch/placement.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

harness::Variant open_mpi(const char* version, const char* launcher = "mpirun") {
  return {.library = {.version = version, .abi = "openmpi"}, .launcher = split_words(launcher)};
}

LauncherArguments kept_of(const char* line) {
  return settings_among(split_words(line), "commtest");
}

TEST(OuterJob, ABatchScriptIsNoRank) {
  Environment variables = {{"SLURM_JOB_ID", "7"}, {"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "8"}};
  EXPECT_FALSE(find_outer_job(variables));
  EXPECT_EQ(allocation_size(variables), 8);
  variables.insert({{"SLURM_STEP_ID", "0"}, {"SLURM_STEP_NUM_TASKS", "6"}});
  EXPECT_EQ(find_outer_job(variables)->size, 6);
}

TEST(OuterJob, ALauncherThatGivesNoSizeIsStillSeen) {
  for (const Environment& variables : {Environment{{"PMI_ID", "3"}, {"PMI_PORT", "n0:1"}},
                                       Environment{{"PMIX_RANK", "3"}, {"PMIX_NAMESPACE", "job"}},
                                       Environment{{"PALS_RANKID", "3"}}}) {
    const auto job = find_outer_job(variables);
    ASSERT_TRUE(job);
    EXPECT_EQ(job->rank, 3);
    EXPECT_FALSE(job->size);
  }
}

TEST(OuterJob, AnAllocationHasSeveralTasksInEachSchedulersWords) {
  const auto slurm = [](const char* tasks) {
    return allocation_has_several_tasks({{"SLURM_JOB_ID", "7"}, {"SLURM_TASKS_PER_NODE", tasks}});
  };
  const auto lsf = [](const char* hosts) {
    return allocation_has_several_tasks({{"LSB_JOBID", "7"}, {"LSB_MCPU_HOSTS", hosts}});
  };
  EXPECT_TRUE(slurm("1(x8)") && slurm("8") && lsf("a 1 b 1") && lsf("a 8"));
  EXPECT_FALSE(slurm("1") || lsf("a 1") || allocation_has_several_tasks({}));
}

TEST(OuterLauncher, InnerJobsGetTheUsersFlagsInEveryForm) {
  EXPECT_EQ(shell_line(kept_of("mpirun -n 4 --mca btl self,tcp --prtemca ess env --hostfile h "
                               "-x A=1 --bind-to core commtest --mca not mine")
                           .flags),
            "--mca btl self,tcp -x A --bind-to core");
  EXPECT_EQ(shell_line(kept_of("mpirun --mca plm ssh --bind-to=core commtest").flags),
            "--mca plm ssh --bind-to core");
  EXPECT_EQ(shell_line(kept_of("prted --prtemca plm ssh --bind-to-core").flags), "--bind-to-core");
}

TEST(OuterLauncher, InnerJobsGetTheWrapperWithoutItsSecrets) {
  EXPECT_EQ(shell_line(kept_of("mpirun -n 2 env A=1 MY_TOKEN=2 nice -n 5 commtest -n 2").wrapper),
            "env A=1 nice -n 5");
  // As Hydra's arguments read once it has taken -hosts a:1,b:1 apart.
  EXPECT_EQ(shell_line(kept_of("mpiexec -hosts n0 1 n1 1 -n 2 env A=1 commtest").wrapper),
            "env A=1");
}

TEST(OuterLauncher, InnerJobsGetNoneOfTheJobsVariables) {
  const Environment kept = {
      {"OMPI_MCA_pml", "ob1"}, {"OMPI_ALLOW_RUN_AS_ROOT", "1"}, {"PATH", "/bin"}};
  Environment all = {
      {"OMPI_COMM_WORLD_RANK", "0"}, {"PMIX_RANK", "0"}, {"OMPI_MCA_orte_hnp_uri", "x"}};
  all.insert(kept.begin(), kept.end());
  EXPECT_EQ(without_job_variables(all), kept);
  EXPECT_EQ(mpi_settings(all), Environment({{"OMPI_MCA_pml", "ob1"}}));
}

TEST(Launcher, AFreshJobKeepsTheHostsAndTheirRanks) {
  harness::Variant variant = open_mpi("5.0.11", "mpirun --mca pml ucx");
  variant.placement = same_placement({{"a", "10.0.0.1", {0, 1}}, {"b", "b", {2}}});
  variant.fault_tolerant = true;
  EXPECT_EQ(shell_line(launcher_prefix(variant)),
            "mpirun --mca pml ob1 --with-ft ulfm --host 10.0.0.1:2,b:1 -n 3");
}

TEST(Launcher, AVariantsEnvironmentWinsOverTheUsersAndTheUsersOverDefaults) {
  const Launcher launcher({{"A", "user"}, {"OMPI_MCA_mpi_yield_when_idle", "0"}});
  harness::Variant variant = open_mpi("5.0.11");
  variant.environment = {{"A", "variant"}};
  const Environment variables = launcher.environment(variant, true);
  EXPECT_EQ(variables.at("A"), "variant");
  EXPECT_EQ(variables.at("OMPI_MCA_mpi_yield_when_idle"), "0");
  EXPECT_EQ(variables.at("OMPI_MCA_hwloc_base_binding_policy"), "none");
}

TEST(Launcher, UcxKeepsItsHooksInTheMainJobAndWhereOpenMpiHasNone) {
  const Launcher launcher(Environment{});
  const char* const mode = "UCX_MEM_MMAP_HOOK_MODE";
  EXPECT_EQ(launcher.environment(open_mpi("5.0.11"), true).at(mode), "none");
  EXPECT_FALSE(launcher.environment(open_mpi("5.0.11"), false).contains(mode));
  EXPECT_FALSE(launcher.environment(open_mpi("4.1.6"), true).contains(mode));
}

TEST(Launcher, OversubscriptionKeepsTheUsersMapping) {
  const Launcher launcher(Environment{{"OMPI_MCA_rmaps_base_mapping_policy", "node"}});
  harness::Variant variant = open_mpi("5.0.11");
  const char* const policy = "PRTE_MCA_rmaps_default_mapping_policy";
  EXPECT_FALSE(launcher.environment(variant, false).contains(policy));
  variant.oversubscribes = true;
  EXPECT_EQ(launcher.environment(variant, false).at(policy), "node:oversubscribe");
}

TEST(Launcher, IntelsGetsItsCountsInAFile) {
  const harness::Variant variant{.library = {.name = "Intel MPI"},
                                 .launcher = {"mpiexec"},
                                 .placement = {.ranks = 2, .hosts = {{"a", 1}, {"b", 1}}}};
  const std::vector<std::string> flags = placement_flags(variant, false);
  EXPECT_EQ(flags.at(0), "-machinefile");
  EXPECT_EQ(read_file(flags.at(1), "hosts", kMiB), "a:1\nb:1\n");
}

TEST(Launcher, EachReleaseIsToldToCarryInItsOwnWay) {
  const Launcher launcher({{"UCX_TLS", "tcp"}, {"FI_KEY", "secret"}, {"EDITOR", "vi"}});
  EXPECT_EQ(shell_line(launcher.carrying_words(open_mpi("5.0.11"))), "-x FI_KEY -x UCX_TLS");
  EXPECT_EQ(shell_line(launcher.carrying_words(open_mpi("4.1.6"))), "-x FI_KEY env UCX_TLS=tcp");
  EXPECT_EQ(shell_line(launcher.carrying_words(open_mpi("5.0.11", "mpirun -x UCX_TLS=rc"))),
            "-x FI_KEY");
}

TEST(Launcher, SrunNeedNotBeTheFirstWord) {
  const Launcher launcher(Environment{{"UCX_TLS", "tcp"}});
  EXPECT_TRUE(launcher.carrying_words(open_mpi("5.0.11", "env A=1 srun --mpi=pmix")).empty());
  for (const char* line : {"env X=/usr/bin/srun mpirun", "mpirun --mca plm_slurm_exec srun"})
    EXPECT_EQ(dialect_of(open_mpi("5.0.11", line)), Dialect::open_mpi) << line;
}

TEST(Launcher, PrrtesFirstNamesCountAsTheOlderOnesDo) {
  EXPECT_EQ(shell_line(kept_of("prterun --bindto core --mapby node commtest").flags),
            "--bindto core");
  EXPECT_FALSE(Launcher(Environment{})
                   .environment(open_mpi("5.0.11", "mpirun --bindto core"), true)
                   .contains("PRTE_MCA_hwloc_default_binding_policy"));
  EXPECT_TRUE(places_ranks({"mpirun", "--mapby", "node"}));
}

TEST(Launcher, IntelsIsToldToPutAPlacementBeforeTheSchedulers) {
  const char* const respect = "I_MPI_JOB_RESPECT_PROCESS_PLACEMENT";
  harness::Variant variant{.library = {.name = "Intel MPI"}, .launcher = {"mpiexec"}};
  EXPECT_FALSE(Launcher(Environment{}).environment(variant, false).contains(respect));
  variant.placement.ranks_per_host = 2;
  EXPECT_EQ(Launcher(Environment{}).environment(variant, false).at(respect), "0");
}

}  // namespace
}  // namespace commtest::launch
