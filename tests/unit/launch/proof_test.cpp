#include "core/launch/proof.hpp"

#include <gtest/gtest.h>

namespace commtest::launch {
namespace {

const std::vector<harness::Host> kTwoHosts = {{"n0", "n0", {0, 1}}, {"n1", "n1", {2, 3}}};
const RankSet kEveryRank = RankSet::all(4);

std::string difference_with(const Asked& asked, harness::JobFacts facts = {}) {
  const auto problem = difference(asked, {.hosts = kTwoHosts, .facts = std::move(facts)});
  return problem ? problem->expected + " / " + problem->observed : "";
}

TEST(Proof, AJobMustHaveTheSizeHostsAndLibraryAskedFor) {
  EXPECT_EQ(difference_with({4, kTwoHosts, "A 1"}, {.library = {{"A 1", kEveryRank}}}), "");
  EXPECT_EQ(difference_with({.ranks = 8}), "8 / 4");
  EXPECT_EQ(difference_with({.hosts = {{"n0", "n0", kEveryRank}}}), "n0:4 / n0:2,n1:2");
  EXPECT_EQ(difference_with({.library = "A 1"}, {.library = {{"A 1", {0, 1}}, {"A 2", {2, 3}}}}),
            "A 1 / A 2");
}

TEST(Proof, EveryRankMustHaveTheVariablesAskedFor) {
  const auto with = [](const char* name, const char* found, const RankSet& ranks) {
    return difference_with({.variables = {{name, "/a"}}},
                           {.variables = {{name, {{found, ranks}}}}});
  };
  EXPECT_EQ(with("UCX_TLS", "/a", kEveryRank), "");
  EXPECT_EQ(with("UCX_TLS", "/a", {0, 1}), "/a / (unset)");
  EXPECT_EQ(with("UCX_TLS", "/mpi:/a", kEveryRank), "/a / /mpi:/a");
  EXPECT_EQ(with("LD_LIBRARY_PATH", "/mpi:/a", kEveryRank), "");
  EXPECT_EQ(with("LD_LIBRARY_PATH", "/mpi:/ab", kEveryRank), "/a / /mpi:/ab");
}

}  // namespace
}  // namespace commtest::launch
