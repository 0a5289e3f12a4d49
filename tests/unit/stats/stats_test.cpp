#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/stats/change_points.hpp"
#include "core/stats/control.hpp"
#include "core/stats/shift.hpp"
#include "core/stats/summary.hpp"

namespace commtest::stats {
namespace {

using Numbers = std::vector<double>;

Numbers one_to(int last) {
  Numbers values(last);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

bool holds(const Interval& interval, double value) {
  return interval.low <= value && value <= interval.high;
}

// A machine that is four times slower in a share of its launches.
class Machine {
 public:
  double normal(double deviation) { return std::normal_distribution(0.0, deviation)(random_); }
  double state(double slow_share) {
    return std::bernoulli_distribution(slow_share)(random_) ? std::log(4) : 0;
  }

  std::vector<Controlled> launches(int count, double shift, double slow_share = 0.25) {
    std::vector<Controlled> all(count);
    for (auto& launch : all) {
      launch.control = state(slow_share) + normal(0.1);
      launch.level = shift + 0.9 * launch.control + normal(0.03);
    }
    return all;
  }

  Numbers history(int nights, double deviation, double slow_share = 0) {
    Numbers levels(nights);
    for (double& level : levels) level = normal(deviation) + state(slow_share);
    return levels;
  }

 private:
  std::mt19937 random_{1};
};

Numbers stepped(Numbers history, std::size_t first, std::size_t last, double factor) {
  for (std::size_t i = first; i < last; ++i) history[i] += std::log(factor);
  return history;
}

constexpr StepCriteria kCriteria = {.alpha = 0.01, .smallest_shift = 0.08};

TEST(Summary, QuantilesInterpolate) {
  EXPECT_EQ(median(Numbers{7}), 7);
  EXPECT_EQ(median(Numbers{4, 1, 3, 2}), 2.5);
  EXPECT_DOUBLE_EQ(quantile(one_to(101), 0.99), 100);
  EXPECT_EQ(quantile(one_to(5), 1), 5);
}

TEST(Summary, MedianIntervalUsesTheTextbookRanks) {
  for (const auto [count, rank] : {std::pair(1, 1), {5, 1}, {6, 1}, {10, 2}, {20, 6}, {100, 40}}) {
    const Interval interval = median_interval(one_to(count));
    EXPECT_EQ(interval.low, rank) << count;
    EXPECT_EQ(interval.high, count + 1 - rank) << count;
  }
}

TEST(Summary, SerialIntervalIsWiderWhenTheLevelDrifts) {
  Numbers drifting = one_to(1000);
  Numbers mixed = drifting;
  std::ranges::shuffle(mixed, std::mt19937(1));
  EXPECT_GT(serial_median_interval(drifting).high, 800);
  EXPECT_LT(serial_median_interval(mixed).high, 600);
  EXPECT_TRUE(holds(serial_median_interval(mixed), 500.5));
}

TEST(Shift, TailEqualsTheCountOverAllOrderings) {
  std::vector<int> order = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
  Numbers ways(25);
  do {
    int pairs = 0;
    for (auto at = order.begin(); at != order.end(); ++at) {
      if (*at == 1) pairs += static_cast<int>(std::count(at, order.end(), 0));
    }
    ++ways[pairs];
  } while (std::ranges::next_permutation(order).found);
  std::partial_sum(ways.begin(), ways.end(), ways.begin());
  for (int pairs = 0; pairs < 25; ++pairs) {
    EXPECT_NEAR(rank_tail(4, 6, pairs), ways[pairs] / 210, 1e-12);
  }
}

TEST(Shift, LargeSamplesStayCloseToTheExactTail) {
  const double exact = rank_tail(20, 200, 2000 - 2 * 271.4);
  EXPECT_NEAR(exact, 0.0228, 0.001);
  EXPECT_NEAR(rank_tail(21, 200, 2100 - 2 * 278.7), exact, 0.001);
}

TEST(Shift, ThreeASideGiveNoInterval) {
  const Shift shift = rank_shift(Numbers{1, 2, 3}, Numbers{11, 12, 13}, 0.05);
  EXPECT_EQ(shift.estimate, 10);
  EXPECT_FALSE(shift.interval);
}

TEST(Shift, IntervalKeepsItsPromiseOnTwoStates) {
  Machine machine;
  int misses = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Numbers before = machine.history(10, 0.05, 0.3);
    const Numbers after = stepped(machine.history(10, 0.05, 0.3), 0, 10, 1.2);
    misses += holds(*rank_shift(before, after, 0.05).interval, std::log(1.2)) ? 0 : 1;
  }
  EXPECT_GT(misses, 25);
  EXPECT_LT(misses, 60);
}

TEST(Control, IntervalKeepsItsPromiseAndSeesTenPercent) {
  Machine machine;
  int misses = 0;
  int seen = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const auto before = machine.launches(10, 0);
    const auto interval = *adjusted_shift(before, machine.launches(10, 0.1), 0.05).shift.interval;
    misses += holds(interval, 0.1) ? 0 : 1;
    seen += interval.low > 0 ? 1 : 0;
  }
  EXPECT_LT(misses, 30);
  EXPECT_GT(seen, 490);
}

TEST(Control, OneWildLaunchHidesNothing) {
  Machine machine;
  auto before = machine.launches(10, 0);
  before[3].level += 2;
  const auto result = adjusted_shift(before, machine.launches(10, 0.1), 0.05);
  EXPECT_GT(result.shift.interval->low, 0);
  EXPECT_NEAR(result.slope, 0.9, 0.05);
}

TEST(Control, ASlopeFromWithinStatesIsNotTrustedBetweenThem) {
  Machine machine;
  auto slow = machine.launches(10, 0, 1);
  for (auto& launch : slow) launch.level += 0.4;
  EXPECT_TRUE(holds(*adjusted_shift(machine.launches(10, 0, 0), slow, 0.05).shift.interval, 0));
}

TEST(Control, ASlopeThatNoiseFlattenedDoesNotTurnAnotherStateIntoAChange) {
  const auto state = [](double level_ns, double control_ns) {
    std::vector<Controlled> launches(10);
    for (int i = 0; i < 10; ++i)
      launches[i] = {std::log(level_ns) + 0.01 * (i % 3), std::log(control_ns) + 0.004 * i};
    return launches;
  };
  const auto fast = state(1400, 1640);
  const auto slow = state(3100, 2750);
  EXPECT_TRUE(holds(*adjusted_shift(fast, slow, 0.05).shift.interval, 0));
  EXPECT_TRUE(holds(*adjusted_shift(slow, fast, 0.05).shift.interval, 0));
  EXPECT_GT(adjusted_shift(slow, state(4700, 1640), 0.05).shift.interval->low, 0);
}

// Far cores slow the control sixfold, and a copy by the kernel not at all. A busy core slows both.
TEST(Control, AMachineThatSlowsInTwoWaysIsNoChangeOfTheLibrary) {
  const auto with = [](std::vector<Controlled> launches, int count, double level, double control) {
    for (int i = 0; i < count; ++i)
      launches.push_back({std::log(level) + 0.01 * (i % 3), std::log(control) + 0.01 * (i % 4)});
    return launches;
  };
  const auto never_busy = with(with({}, 80, 80, 94), 15, 82, 545);
  const auto seldom_busy = with(never_busy, 5, 98, 128);
  const auto busy = with(with({}, 9, 98, 128), 1, 102, 635);

  const Interval known = *adjusted_shift(seldom_busy, busy, 0.01).shift.interval;
  EXPECT_TRUE(holds(known, 0));
  EXPECT_LT(known.high, 0.1);
  EXPECT_TRUE(holds(*adjusted_shift(never_busy, busy, 0.01).shift.interval, 0));
  EXPECT_GT(adjusted_shift(seldom_busy, with({}, 10, 118, 128), 0.01).shift.interval->low, 0.1);
  const auto half_busy = with(with({}, 6, 118, 128), 4, 96, 94);
  EXPECT_GT(adjusted_shift(never_busy, half_busy, 0.01).shift.interval->low, 0.1);
}

TEST(Control, ACalmBaseDoesNotLendItsPrecisionToScatteredLaunches) {
  const auto launches = [](int count, int slow) {
    std::vector<Controlled> all(count);
    for (int i = 0; i < count; ++i)
      all[i] = {(i < slow ? std::log(1.3) : 0) + 0.01 * (i % 3), 0.01 * (i % 2)};
    return all;
  };
  const auto lowest_with = [&](int slow) {
    return adjusted_shift(launches(150, 0), launches(10, slow), 0.002).shift.interval->low;
  };
  EXPECT_LT(lowest_with(5), 0);
  EXPECT_GT(lowest_with(9), 0.15);
}

TEST(Control, ConstantValuesGiveANarrowFiniteInterval) {
  const std::vector<Controlled> before(5, {1, 1});
  const std::vector<Controlled> after(5, {1.2, 1});
  const Interval interval = *adjusted_shift(before, after, 0.05).shift.interval;
  EXPECT_NEAR(interval.low, 0.2, 0.05);
  EXPECT_NEAR(interval.high, 0.2, 0.05);
}

TEST(Control, AHistoryKeepsItsStepAndLosesTheStatesOfTheMachine) {
  Machine machine;
  auto history = machine.launches(30, 0);
  std::ranges::copy(machine.launches(30, 1), std::back_inserter(history));
  const Numbers levels = at_usual_control(history);
  for (std::size_t i = 1; i < 60; ++i) EXPECT_NEAR(levels[i] - levels[0], i < 30 ? 0 : 1, 0.15);
  Numbers removed;
  for (std::size_t i = 0; i < 60; ++i) {
    if (history[i].control > 1) removed.push_back(history[i].level - levels[i]);
  }
  Numbers controls;
  for (const Controlled& launch : history) controls.push_back(launch.control);
  const double usual = median(controls);
  std::erase_if(controls, [](double control) { return control <= 1; });
  EXPECT_NEAR(mean(removed) / (mean(controls) - usual), 0.9, 0.03);
}

TEST(Control, AHistoryLearnsAStateFromItsComingAndGoingAndNotFromOneStep) {
  const Controlled calm = {4.4, 4.5};
  const Controlled far = {4.4, 6.3};
  const Controlled busy = {4.6, 4.8};
  std::vector<Controlled> history(60, calm);
  for (const int launch : {3, 9, 14, 22, 30}) history[launch] = far;
  std::fill(history.end() - 15, history.end(), busy);
  EXPECT_NEAR(at_usual_control(history).back(), busy.level, 0.01);
  history[6] = history[18] = busy;
  EXPECT_NEAR(at_usual_control(history).back(), calm.level, 0.01);
}

TEST(ChangePoints, FlatHistoriesAreRarelyFlaggedAndStepsArePlaced) {
  Machine machine;
  for (const double slow_share : {0.0, 0.25}) {
    int flagged = 0;
    int placed = 0;
    for (int trial = 0; trial < 200; ++trial) {
      const Numbers flat = machine.history(60, 0.05, slow_share);
      flagged += find_change_points(flat, kCriteria).empty() ? 0 : 1;
      const auto points = find_change_points(stepped(flat, 35, 60, 1.2), kCriteria);
      placed += points.size() == 1 && points[0].index >= 33 && points[0].index <= 37 ? 1 : 0;
    }
    EXPECT_LE(flagged, 2) << slow_share;
    EXPECT_GE(placed, 185) << slow_share;
  }
}

TEST(ChangePoints, AShortSpellInALongHistoryHasTwoEnds) {
  const auto points =
      find_change_points(stepped(Machine().history(1000, 0.03), 500, 512, 1.3), kCriteria);
  ASSERT_EQ(points.size(), 2U);
  EXPECT_EQ(points[0].index, 500U);
  EXPECT_EQ(points[1].index, 512U);
  EXPECT_NEAR(points[1].shift, -std::log(1.3), 0.03);
}

TEST(ChangePoints, SpikesSmallStepsAndShortHistoriesAreNoChange) {
  const Numbers flat = Machine().history(60, 0.005);
  EXPECT_TRUE(find_change_points(stepped(flat, 58, 60, 5), kCriteria).empty());
  EXPECT_TRUE(find_change_points(stepped(flat, 30, 60, 1.05), kCriteria).empty());
  EXPECT_TRUE(find_change_points(Numbers(60, 1.0), kCriteria).empty());
  EXPECT_TRUE(find_change_points(Numbers{0, 0, 0, 1, 1, 1}, kCriteria).empty());
  EXPECT_TRUE(find_change_points({}, kCriteria).empty());
}

TEST(Shift, IsTheMedianOfAllDifferencesAlsoWithTies) {
  Machine machine;
  for (int size = 1; size < 40; ++size) {
    Numbers before = machine.history(size, 2);
    const Numbers after = machine.history(1 + size % 7, 2);
    for (double& value : before) value = std::round(value);
    Numbers differences;
    for (const double first : before) {
      for (const double second : after) differences.push_back(second - first);
    }
    EXPECT_DOUBLE_EQ(shift_between(before, after), median(differences)) << size;
  }
}

}  // namespace
}  // namespace commtest::stats
