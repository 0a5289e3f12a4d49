#include <gtest/gtest.h>

#include "core/report/algorithm_timings.hpp"
#include "core/report/blocks.hpp"
#include "core/report/defects.hpp"

namespace commtest::report {
namespace {

KnownDefect avoided_by(const char* impact, std::map<std::string, std::string> variables) {
  return {.impact = impact, .workaround = std::move(variables)};
}

TEST(Advice, TheGravestSettingsComeFirstAndNoTwoContradict) {
  const auto lines = advice_for(
      "M 1", {avoided_by("crash", {{"A", "1"}}), avoided_by("crash", {{"A", "1"}}),
              avoided_by(kWrongData, {{"B", "1"}}), avoided_by("hang", {{"B", "2"}}),
              avoided_by("minor", {{"D", "1"}}), avoided_by("wrong-error", {{"C", "a b"}})});
  EXPECT_EQ(lines.at(0), "export B=1  # avoids 1 defect of wrong data");
  EXPECT_EQ(lines.at(1), "export A=1  # avoids 2 defects");
  EXPECT_EQ(lines.at(2), "export 'C=a b'  # avoids 1 defect");
  EXPECT_TRUE(lines.at(3).starts_with("# No later release"));
}

TEST(Advice, NamesTheNearestReleaseWithAllGraveFixesThatTheProgramNeeds) {
  const Defects defects = {{.impact = kWrongData, .fixed = "5.0.8"},
                           {.impact = kWrongData, .fixed = "5.0.10"},
                           {.impact = "crash", .fixed = "5.0.3"},
                           {.impact = "minor", .fixed = "5.0.11"},
                           {.impact = kWrongData, .fixed = "6.0", .touches_program = false}};
  EXPECT_TRUE(advice_for("Open MPI 4.1.6", defects)
                  .at(0)
                  .starts_with("# Install Open MPI 5.0.10: it fixes 3 defects, 2 of wrong data."));
}

TEST(AlgorithmAdvice, NeedsAGainWithNoLossAndNoObjection) {
  const auto advice = [](const std::vector<AlgorithmTiming>& timings) {
    return algorithm_advice({{"allreduce", timings}}).at(0);
  };
  const AlgorithmTiming defective = {"sm", "S=1", "a defect", {{8, 0.2}, {1024, 0.2}}};
  const AlgorithmTiming mixed = {"tree", "T=1", "", {{8, 0.5}, {1024, 1.4}}};
  const AlgorithmTiming good = {"ring", "R=1", "", {{8, 1.05}, {1024, 0.8}}};
  EXPECT_EQ(advice({defective, mixed, good}), "For allreduce, try ring: R=1");
  EXPECT_TRUE(advice({defective, mixed}).starts_with("Keep the default"));
  const AlgorithmTiming same_setting = {"ring", "R=1", "", {{8, 2}}};
  EXPECT_TRUE(algorithm_advice({{"allreduce", {good}}, {"bcast", {same_setting}}})
                  .at(0)
                  .starts_with("Keep the default"));
}

TEST(Blocks, ACrashSaysEachThingOnce) {
  harness::Problem crash = {.status = Status::crash, .kind = "crash", .call = "MPI_Bcast"};
  for (int rank = 0; rank < 33; ++rank)
    crash.symptom += "rank " + std::to_string(rank) + " died of SIGSEGV\n";
  crash.symptom += "the launcher exited";
  const Report report = {.cases = {{.id = "coll.a", .status = Status::crash, .problems = {crash}}}};
  EXPECT_EQ(failures_by_cause(report).at(0).text, "rank 0 died of SIGSEGV\nthe launcher exited");
}

TEST(Blocks, UnrelatedDefectsKeepTheirOwn) {
  const auto failing = [](const char* id, const char* call, const char* symptom) {
    return CaseResult{.id = id,
                      .status = Status::fail,
                      .problems = {{.kind = "wrong-value", .call = call, .symptom = symptom}}};
  };
  const Report report = {.cases = {failing("a", "MPI_Ibcast", "one"),
                                   failing("b", "MPI_Info_get", "two"),
                                   failing("c", "MPI_Bcast_init_c", "three")}};
  const Blocks blocks = failures_by_cause(report);
  ASSERT_EQ(blocks.size(), 2);
  EXPECT_EQ(blocks[0].title(), "a and 1 more");
  EXPECT_EQ(blocks[1].title(), "b");
}

}  // namespace
}  // namespace commtest::report
