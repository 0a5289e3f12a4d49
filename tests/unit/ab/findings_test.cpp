#include "core/ab/findings.hpp"

#include <gtest/gtest.h>

namespace commtest::ab {
namespace {

using report::Status;
using Kinds = std::vector<std::string>;

report::Report with_case(Status status) {
  report::Report result{.cases = {{.id = "op.a", .suite = "op", .status = status}}};
  if (status > Status::not_run) result.cases[0].problems.push_back({.status = status});
  return result;
}

Kinds compared(const report::Report& base, report::Report latest) {
  compare_problems(base, {}, latest);
  Kinds kinds;
  for (const report::Finding& finding : latest.findings) kinds.push_back(finding.kind);
  return kinds;
}

TEST(CompareProblems, SaysWhatEachSideLacks) {
  const report::Report sound = with_case(Status::pass);
  EXPECT_EQ(compared(sound, sound), Kinds());
  EXPECT_EQ(compared(sound, with_case(Status::fail)), Kinds{"new-problem"});
  EXPECT_EQ(compared(sound, with_case(Status::unsupported)), Kinds{"lost-cases"});
  EXPECT_EQ(compared(with_case(Status::crash), sound), Kinds{"base-ended-early"});
  EXPECT_EQ(compared(with_case(Status::not_run), sound), Kinds{"inconclusive"});
}

TEST(CompareProblems, AJobFailureOnBothSidesDecidesNothing) {
  report::Report broken = with_case(Status::pass);
  broken.findings.push_back({.kind = report::kJobFailure});
  EXPECT_EQ(compared(with_case(Status::pass), broken), Kinds{report::kJobFailure});
  EXPECT_EQ(compared(broken, broken), (Kinds{"inconclusive", "base-ended-early"}));
}

}  // namespace
}  // namespace commtest::ab
