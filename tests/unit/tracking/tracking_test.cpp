#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/report/message.hpp"
#include "core/report/migration.hpp"
#include "core/support/errors.hpp"
#include "core/tracking/compare.hpp"
#include "core/tracking/launches.hpp"
#include "core/tracking/trend.hpp"

namespace commtest::tracking {
namespace {

using report::Status;
using report::Verdict;

// Launches that scatter by 2% round this time, in a pattern that `salt` shifts.
report::Benchmark timed(double nanoseconds, int launches, int salt = 0) {
  std::vector<report::Benchmark> all(launches);
  for (int i = 0; i < launches; ++i) {
    all[i].name = "allreduce/float32/sum/8";
    all[i].median_ns = nanoseconds * (1 + 0.02 * std::sin(2.4 * (i + salt)));
    all[i].calls = 100;
  }
  return merge_launches(all);
}

Recording night(int day, std::vector<report::Benchmark> benchmarks,
                std::vector<report::CaseResult> cases = {}, const char* library = "MPI 1") {
  const report::Run run{
      .started = fmt::format("2026-01-{:02}T00:00:00Z", day), .ranks = 2, .mpi_library = library};
  return condense({run, std::move(cases), std::move(benchmarks)}, fmt::format("{}.json", day), {});
}

report::Report compared(const Recording& base, const Recording& latest) {
  report::Report result;
  compare({{base}}, {{latest}}, {}, result);
  return result;
}

std::string change_between(double before, double after, int launches) {
  const auto result =
      compared(night(1, {timed(before, launches)}), night(2, {timed(after, launches, 1)}));
  return result.extra["comparison"]["benchmarks"][0]["verdict"];
}

TEST(MergeLaunches, KeepsEachLaunchAndTakesTheirMedian) {
  const report::Benchmark merged = timed(1000, 9);
  EXPECT_EQ(merged.launches.size(), 9U);
  EXPECT_EQ(merged.calls, 900);
  EXPECT_NEAR(merged.median_ns, 1000, 10);
}

TEST(Compare, TellsAChangeFromNoiseAndNeedsLaunchesToDoSo) {
  EXPECT_EQ(change_between(1000, 1200, 10), "regression");
  EXPECT_EQ(change_between(1200, 1000, 10), "improvement");
  EXPECT_EQ(change_between(1000, 1000, 10), "unchanged");
  EXPECT_EQ(change_between(1000, 2000, 2), "inconclusive");
}

TEST(Compare, OnlyACaseThatNewlyFailsFailsTheComparison) {
  const auto with = [](Status status) { return night(1, {}, {{.id = "op.a", .status = status}}); };
  EXPECT_EQ(verdict(compared(with(Status::pass), with(Status::crash))), Verdict::bad);
  EXPECT_EQ(verdict(compared(with(Status::fail), with(Status::pass))), Verdict::good);
}

Recording failing(const std::string& symptom, const std::string& example, int rank, bool as_data) {
  report::CaseResult result{.id = "op.a", .status = Status::fail};
  result.problems = {
      {.subject = "the sum", .symptom = symptom, .example = example, .ranks = {rank}}};
  result.message = report::message_of(result.problems) + "\nrerun: --seed " + example;
  if (as_data) return night(1, {}, {result});
  result.problems.clear();
  report::Report old = {.run = {.tool_version = "0.1.0"}, .cases = {result}};
  report::migrate(old);
  return night(1, {}, old.cases);
}

TEST(Compare, ACaseThatFailsInANewWayFailsTheComparison) {
  for (const auto& [base_has_problems, as_data] :
       {std::pair(true, true), std::pair(false, true), std::pair(false, false)}) {
    const Recording base = failing("is wrong", "1", 0, base_has_problems);
    EXPECT_EQ(verdict(compared(base, failing("is wrong", "2", 1, as_data))), Verdict::good);
    EXPECT_EQ(verdict(compared(base, failing("is unwritten", "1", 0, as_data))), Verdict::bad);
  }
}

TEST(Compare, ANewRunThatFailedOutsideItsCasesDecidesNothing) {
  Recording failed = night(2, {timed(1000, 10)});
  failed.has_error = true;
  EXPECT_EQ(verdict(compared(night(1, {timed(1000, 10)}), failed)), Verdict::inconclusive);
}

TEST(Compare, SidesWithNothingInCommonDecideNothing) {
  EXPECT_EQ(verdict(compared(night(1, {timed(1000, 10)}), night(2, {}))), Verdict::inconclusive);
}

TEST(Compare, RefusesRunsOfDifferentSizes) {
  Recording larger = night(2, {timed(1000, 10)});
  larger.ranks = larger.benchmarks[0].ranks = 4;
  EXPECT_THROW(compared(night(1, {timed(1000, 10)}), larger), UsageError);
}

report::Report trend_of(int nights, int first_slow_night) {
  Archive archive;
  for (int day = 1; day <= nights; ++day) {
    const bool slow = day >= first_slow_night;
    archive.recordings.push_back(
        night(day, {timed(slow ? 1300 : 1000, 1, day)}, {}, slow ? "MPI 2" : "MPI 1"));
  }
  report::Report result;
  trend(archive, kDefaultTrendThreshold, result);
  return result;
}

TEST(Trend, NamesTheNightOfAStepAndWhatChangedOnIt) {
  const report::Report result = trend_of(30, 16);
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings[0].kind, "change-point");
  EXPECT_NE(result.findings[0].message.find("2026-01-16"), std::string::npos);
  EXPECT_NE(result.findings[0].message.find("MPI 2"), std::string::npos);
  EXPECT_EQ(verdict(result), Verdict::bad);
}

TEST(Trend, AFlatHistoryIsGoodAndAShortOneDecidesNothing) {
  EXPECT_EQ(verdict(trend_of(30, 99)), Verdict::good);
  EXPECT_EQ(verdict(trend_of(3, 3)), Verdict::inconclusive);
}

}  // namespace
}  // namespace commtest::tracking
