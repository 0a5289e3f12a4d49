#include "core/launch/host_list.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/launch/dialect.hpp"
#include "core/launch/placement.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

std::string text_of(const std::vector<harness::HostSlots>& hosts) {
  std::string text;
  for (const auto& host : hosts)
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", host.name, host.ranks);
  return text;
}

// The hosts with their ranks, or the refusal.
std::string placed(std::string_view list, std::optional<int> ranks = {},
                   std::optional<int> ranks_per_host = {}) {
  try {
    return text_of(spread(parse_host_list(list, "f"), ranks, ranks_per_host).placement.hosts);
  } catch (const UsageError& error) {
    return error.what();
  }
}

TEST(HostList, RangesKeepTheirWidthAndMultiply) {
  EXPECT_EQ(placed("r[1-2]n[09-10], x[7,9]:4"), "r1n09:0 r1n10:0 r2n09:0 r2n10:0 x7:4 x9:4");
}

TEST(HostList, EveryWayToWriteSlotsMeansTheSame) {
  for (const char* list : {"a:2\nb:2", "a slots=2\r\nb\tSLOTS = 2 # x", "a\nA\nb\nb", "a:2\rb:2\r",
                           "me@a:2, b cpu=2 max_slots=4"}) {
    EXPECT_EQ(placed(list), "a:2 b:2") << list;
  }
}

TEST(HostList, ALineForEachRankKeepsItsOrder) {
  EXPECT_EQ(placed("a\nb\nA\nb"), "a:1 b:1 a:1 b:1");
}

TEST(HostList, AFaultIsNamedWithItsLine) {
  for (const auto& [list, cause] :
       std::map<std::string, std::string>{{"a\n\nb[1-", "line 3: the bracket"},
                                          {"a[2-1]", "runs backwards"},
                                          {"a[]", "the start of a range"},
                                          {"a:0", "the number of slots"},
                                          {"a 4", "write slots=4"},
                                          {"a slot=4", "is not understood"},
                                          {"slots=4", "no host before it"},
                                          {"-oProxyCommand", "not a host name"},
                                          {"a;b", "not a host name"},
                                          {"a[0-100000]", "at most 100000 hosts"},
                                          {std::string("a\0b", 3), "UTF-16"}}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, placed(list));
  }
}

TEST(HostList, AnAllocationGivesItsHostsAndTasks) {
  const auto hosts = [](const harness::Environment& variables) {
    return text_of(spread(allocated_hosts(variables), {}, {}).placement.hosts);
  };
  EXPECT_EQ(hosts({{"SLURM_JOB_NODELIST", "n[1-3]"}, {"SLURM_TASKS_PER_NODE", "2(x2),1"}}),
            "n1:2 n2:2 n3:1");
  EXPECT_EQ(hosts({{"LSB_MCPU_HOSTS", "a 4 b 2"}}), "a:4 b:2");
}

TEST(Placement, RanksGoToTheHostsInTurn) {
  EXPECT_EQ(placed("a:8 b:8 c:8", 4), "a:2 b:1 c:1");
  EXPECT_EQ(placed("a:1 b:8", 5), "a:1 b:4");
  EXPECT_EQ(placed("a:1 b:1", 5), "a:3 b:2");
  EXPECT_EQ(placed("a:8 b", {}, 3), "a:3 b:3");
  EXPECT_EQ(spread(parse_host_list("a b c", "f"), 2, {}).left_out, std::vector<std::string>{"c"});
}

TEST(Placement, NumbersThatCannotBeMetAreRefused) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "does not fit on 2 hosts", placed("a b", 5, 2));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "max_slots", placed("a slots=1 max_slots=2", 3));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "max_slots of a",
                      placed("a slots=1 max_slots=2", {}, 3));
}

TEST(Dialect, EachLauncherGetsItsOwnWords) {
  const auto flags = [](const char* launcher, harness::Library library) {
    harness::Variant variant{.library = std::move(library), .launcher = {launcher}};
    variant.placement = spread(parse_host_list("a b a", "f"), {}, 2).placement;
    const std::string listed = shell_line(placement_flags(variant, false));
    variant.placement = {.ranks_per_host = 2};
    return listed + " | " + shell_line(placement_flags(variant, false));
  };
  EXPECT_EQ(flags("mpirun", {.abi = "openmpi"}), "--host a:2,b:2 -n 4 | -N 2");
  EXPECT_EQ(flags("mpiexec", {.name = "MPICH"}), "-hosts a:2,b:2 -n 4 | -ppn 2");
  EXPECT_EQ(flags("srun", {}),
            "--distribution=arbitrary --nodelist a,a,b,b -n 4 | --ntasks-per-node 2");
}

}  // namespace
}  // namespace commtest::launch
