#include "core/tracking/paired.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/report/benchmark_tables.hpp"

namespace commtest::tracking {
namespace {

constexpr double kAllowedSlowdown = 0.025;

// Ten pairs, by turns above and below the shift.
Pairs scattered(const std::string& name, double shift, double scatter) {
  report::Benchmark launch;
  launch.name = name;
  launch.median_ns = 1000;
  Pairs pairs;
  for (int pair = 0; pair < kUsualPairs; ++pair) {
    pairs.base.push_back(launch);
    pairs.latest.push_back(launch);
    pairs.shifts.push_back(pair % 2 == 0 ? shift + scatter : shift - scatter);
  }
  return pairs;
}

TEST(PairsOfLaunches, GiveEachVerdict) {
  report::Report result;
  const Json rows = judge_pairs({scattered("same", 0, 0.005), scattered("slower", 0.03, 0.005),
                                 scattered("faster", -0.05, 0.005), scattered("noisy", 0, 0.05),
                                 scattered("a little slower", 0.01, 0.001)},
                                kAllowedSlowdown, result);
  std::vector<std::string> verdicts;
  for (const Json& row : rows) verdicts.push_back(row.at("verdict"));
  EXPECT_EQ(verdicts, (std::vector<std::string>{"unchanged", "regression", "improvement",
                                                "inconclusive", "unchanged"}));
  EXPECT_GT(rows[3].at("pairs_needed").get<int>(), kUsualPairs);
}

TEST(PairsOfLaunches, ALargeGainThatMayBeChanceIsNotUnchanged) {
  report::Report result;
  const Json row =
      judge_pairs({scattered("a", std::log(0.41), 0.95)}, kAllowedSlowdown, result).at(0);
  ASSERT_GT(row.at("high"), 1);
  EXPECT_EQ(row.at("verdict"), "not-slower");
}

TEST(PairsOfLaunches, HundredsMoreAreNotAdvised) {
  for (const auto& [scatter, is_advised] : {std::pair(0.04, true), {0.12, false}}) {
    report::Report result;
    judge_pairs({scattered("a", 0, scatter)}, kAllowedSlowdown, result);
    EXPECT_EQ(result.findings.at(0).message.find("--launches") != std::string::npos, is_advised);
  }
}

TEST(PairsOfLaunches, KeepTheirDigitsWhateverTheFactor) {
  for (const double factor : {1e-6, 8e-4, 1.0, 1250.0}) {
    report::Report result;
    const Json row = judge_pairs({scattered("a", std::log(factor), 0.005)}, 0.025, result).at(0);
    EXPECT_NEAR(row.at("ratio").get<double>() / factor, 1, 1e-4);
    EXPECT_LT(row.at("low"), row.at("ratio"));
    EXPECT_LT(row.at("ratio"), row.at("high"));
    EXPECT_NEAR(std::stod(report::ratio_text(row)) / factor, 1, 1e-2);
  }
}

TEST(PairsOfLaunches, HaveBoundsThatJsonCanHold) {
  Pairs two = scattered("wild", 0, 1);
  two.shifts = {-5, 5};
  report::Report result;
  const Json row = judge_pairs(std::vector(100, two), kAllowedSlowdown, result).at(0);
  EXPECT_GT(row.at("low"), 0);
  EXPECT_TRUE(std::isfinite(row.at("high").get<double>()));
}

TEST(PairsOfLaunches, GetASecondStageOnlyWhereItCanChangeTheVerdict) {
  const Pairs same = scattered("same", 0, 0.005);
  const Pairs noisy = scattered("noisy", 0, 0.5);
  EXPECT_TRUE(plan_second_stage({same}, kAllowedSlowdown).benchmarks.empty());
  EXPECT_TRUE(plan_second_stage({noisy, scattered("slower", 0.1, 0.005)}, kAllowedSlowdown)
                  .benchmarks.empty());
  const SecondStage stage = plan_second_stage({same, noisy}, kAllowedSlowdown);
  EXPECT_EQ(stage.benchmarks, std::vector<std::string>{"noisy"});
  EXPECT_EQ(stage.pairs_in_all, 40);
}

}  // namespace
}  // namespace commtest::tracking
