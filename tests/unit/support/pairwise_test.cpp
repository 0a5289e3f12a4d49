#include "core/support/pairwise.hpp"

#include <gtest/gtest.h>

#include <array>
#include <set>

namespace commtest {
namespace {

std::vector<Combination> pairwise(const std::vector<int>& sizes) {
  std::vector<Combination> rows;
  for_each_pairwise(sizes, [&](const Combination& row) { rows.push_back(row); });
  return rows;
}

TEST(Pairwise, AnyTwoValuesMeet) {
  for (const std::vector<int>& sizes : std::vector<std::vector<int>>{
           {1, 1}, {2, 2, 2, 2, 2}, {45, 18, 8, 4}, {1, 9, 1, 4}, {3, 40, 7}}) {
    const auto rows = pairwise(sizes);
    for (std::size_t a = 0; a < sizes.size(); ++a) {
      for (std::size_t b = a + 1; b < sizes.size(); ++b) {
        std::set<std::array<int, 2>> met;
        for (const auto& row : rows) met.insert({row[a], row[b]});
        EXPECT_EQ(std::ssize(met), sizes[a] * sizes[b]) << "axes " << a << " and " << b;
      }
    }
  }
}

TEST(Pairwise, NeedsAboutTheProductOfTheTwoLargestAxes) {
  EXPECT_LE(pairwise({8, 45, 4, 18}).size(), 45 * 18 * 11 / 10);
}

TEST(Pairwise, HandlesOneAxisAndEmptyAxes) {
  EXPECT_EQ(pairwise({2}), (std::vector<Combination>{{0}, {1}}));
  EXPECT_TRUE(pairwise({3, 0, 2}).empty());
}

TEST(Combinations, VisitsEachOnce) {
  std::vector<Combination> rows;
  for_each_combination({2, 1, 2}, [&](const Combination& row) { rows.push_back(row); });
  EXPECT_EQ(rows, (std::vector<Combination>{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}}));
}

}  // namespace
}  // namespace commtest
