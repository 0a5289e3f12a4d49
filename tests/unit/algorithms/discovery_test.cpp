#include <gtest/gtest.h>

#include "core/algorithms/algorithm.hpp"

namespace commtest::algorithms {
namespace {

Algorithm found(const std::string& name, const char* version,
                std::vector<harness::ControlVariable> more = {}) {
  more.insert(
      more.end(),
      {{"coll_tuned_allreduce_algorithm", "", {{0, "ignore"}, {4, "ring"}, {5, "segmented_ring"}}},
       {"coll_tuned_reduce_algorithm", "", {{8, "knomial"}}},
       {.name = "coll_basic_priority", .value = "10"},
       {.name = "coll_self_priority", .value = "75"}});
  for (const Algorithm& one : algorithms_of({"Open MPI", version}, more)) {
    if (one.name() == name) return one;
  }
  ADD_FAILURE() << "no " << name;
  return {};
}

TEST(Discovery, ASitesRulesFileGivesWayWhereItWouldWin) {
  const harness::ControlVariable rules{.name = "coll_tuned_dynamic_rules_filename",
                                       .value = "/rules"};
  EXPECT_EQ(found("allreduce/tuned/ring", "4.1.6", {rules}).controls[rules.name], "/dev/null");
  EXPECT_FALSE(found("allreduce/tuned/ring", "5.0.3", {rules}).controls.contains(rules.name));
  EXPECT_FALSE(
      found("allreduce/tuned/ring", "4.1.6", {{rules.name}}).controls.contains(rules.name));
}

TEST(Discovery, AComponentThatWouldWinGivesWay) {
  const std::vector<harness::ControlVariable> site = {
      {.name = "coll_hcoll_priority", .value = "90"},
      {.name = "coll_ucc_priority", .value = "100"}};
  EXPECT_EQ(found("bcast/basic/own", "4.1.6", site).settings(),
            "OMPI_MCA_coll_basic_priority=38 OMPI_MCA_coll_hcoll_priority=20 "
            "OMPI_MCA_coll_ucc_priority=20");
  const Algorithm ring = found("allreduce/tuned/ring", "4.1.6", site);
  EXPECT_TRUE(ring.controls.contains("coll_ucc_priority"));
  EXPECT_FALSE(ring.controls.contains("coll_hcoll_priority"));
}

TEST(Discovery, ASegmentedAlgorithmGetsSegments) {
  const char* const size = "coll_tuned_allreduce_algorithm_segmentsize";
  EXPECT_EQ(found("allreduce/tuned/segmented_ring", "5.0.11").controls[size], "8192");
  EXPECT_FALSE(found("allreduce/tuned/ring", "5.0.11").controls.contains(size));
}

TEST(Discovery, KnowsTheComponentsAndLimitsOfOpenMpi6) {
  EXPECT_EQ(found("reduce/tuned/knomial", "6.0.0").limit, Limit::commutative);
  EXPECT_EQ(found("bcast/xhc/own", "6.0.0", {{"coll_xhc_priority"}}).limit, Limit::one_host);
  EXPECT_EQ(found("alltoall/acoll/own", "6.0.0", {{"coll_acoll_priority"}}).settings(),
            "OMPI_MCA_coll_acoll_comm_size_thresh=2 OMPI_MCA_coll_acoll_priority=100");
}

}  // namespace
}  // namespace commtest::algorithms
