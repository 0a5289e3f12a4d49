#include "core/launch/lone_ranks.hpp"

#include <gtest/gtest.h>

namespace commtest::launch {
namespace {

using harness::Record;

Record hello_of_one_in_two(int rank, const std::string& host) {
  return {.kind = Record::Kind::hello,
          .rank = rank,
          .outcome = {.ranks = {0, 1}},
          .hosts = {{host, host, {rank}}}};
}

TEST(LoneRanks, OneHelloOfAllRanksComesFirst) {
  LoneRanks ranks;
  EXPECT_TRUE(ranks.take(hello_of_one_in_two(1, "b")).empty());
  EXPECT_TRUE(ranks.take({.kind = Record::Kind::start, .rank = 1, .step = 0}).empty());
  const std::vector<Record> due = ranks.take(hello_of_one_in_two(0, "a"));
  ASSERT_EQ(due.size(), 2U);
  EXPECT_EQ(due[0].hosts.size(), 2U);
  EXPECT_EQ(due[1].kind, Record::Kind::start);
}

TEST(LoneRanks, TheJobSaysByeWithItsLastRank) {
  LoneRanks ranks;
  for (const int rank : {0, 1}) ranks.take(hello_of_one_in_two(rank, "a"));
  EXPECT_TRUE(ranks.take({.kind = Record::Kind::bye, .rank = 0, .step = 1}).empty());
  EXPECT_EQ(ranks.take({.kind = Record::Kind::bye, .rank = 1, .step = 1}).size(), 1U);
}

TEST(LoneRanks, TheCaseEndsOnceWithAllRanksHoweverOftenEachSaysSo) {
  LoneRanks ranks;
  for (const int rank : {0, 1}) ranks.take(hello_of_one_in_two(rank, "a"));
  const auto end_of = [&](int rank) {
    return ranks.take(
        {.kind = Record::Kind::end, .rank = rank, .outcome = {.ranks = {rank}, .checks = 1}});
  };
  EXPECT_TRUE(end_of(0).empty());
  EXPECT_TRUE(end_of(0).empty());
  EXPECT_EQ(end_of(1).at(0).outcome.checks, 2);
  EXPECT_TRUE(end_of(1).empty());
}

TEST(LoneRanks, ARankThatNeverSpokeStillBelongsToTheJob) {
  LoneRanks ranks;
  ranks.take(hello_of_one_in_two(0, "a"));
  const std::vector<Record> rest = ranks.rest();
  ASSERT_EQ(rest.size(), 1U);
  EXPECT_EQ(rest[0].hosts.at(0).ranks, (RankSet{0, 1}));
}

}  // namespace
}  // namespace commtest::launch
