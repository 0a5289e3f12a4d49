#include "core/accept/isolation.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace commtest::accept {
namespace {

struct Search {
  Group culprits;
  int waits = 0;  // each may cost a whole deadline
};

Search search(int hosts, const std::function<bool(const Group&)>& fails) {
  Group all(hosts);
  std::iota(all.begin(), all.end(), 0);
  Search result;
  const auto try_groups = [&](const std::vector<Group>& groups) {
    ++result.waits;
    std::vector<std::string> reasons;
    for (const Group& group : groups) reasons.emplace_back(fails(group) ? "broken" : "");
    return reasons;
  };
  for (const auto& culprit : isolate(all, try_groups)) result.culprits.push_back(culprit.first);
  return result;
}

bool has(const Group& group, int host) { return std::ranges::count(group, host) > 0; }

TEST(Isolation, DeadHostsAmongAThousandTakeFewWaits) {
  const Search result = search(1000, [](const Group& g) { return has(g, 0) || has(g, 617); });
  EXPECT_EQ(result.culprits, (Group{0, 617}));
  EXPECT_LE(result.waits, 3);
}

TEST(Isolation, AHostThatWorksOnlyAloneIsFound) {
  for (const int hosts : {3, 4, 200}) {
    for (const int bad : {0, 2}) {
      const auto fails = [&](const Group& g) { return g.size() > 1 && has(g, bad); };
      EXPECT_EQ(search(hosts, fails).culprits, (Group{bad})) << hosts;
    }
  }
}

TEST(Isolation, NoHostIsBlamedForWhatFailsEverywhereOrNowhere) {
  for (const int hosts : {2, 4, 1000}) {
    EXPECT_EQ(search(hosts, [](const Group&) { return true; }).culprits, Group());
    EXPECT_EQ(search(hosts, [](const Group& g) { return g.size() > 1; }).culprits, Group());
    EXPECT_EQ(search(hosts, [](const Group&) { return false; }).culprits, Group());
  }
}

TEST(Isolation, FewHostsCoverTheDeadLinks) {
  EXPECT_EQ(cover_of({{0, 1}, {1, 2}, {1, 3}, {4, 5}}), (Group{1, 5}));
}

TEST(Roster, HostsAreKnownByEitherNameInAnyCase) {
  Roster roster({{"Node1.example", 2}, {"10.0.0.2", 2}, {"c.x", 1}, {"c.y", 1}});
  EXPECT_EQ(roster.find("node1"), 0);
  EXPECT_EQ(roster.find("c"), std::nullopt);
  roster.learn({{.name = "node1"}, {.name = "node2"}, {.name = "c.x"}, {.name = "c.y"}});
  EXPECT_EQ(roster.find("NODE2"), 1);
  roster.set_aside(0);
  EXPECT_EQ(roster.slots_of(roster.present()).front().name, "10.0.0.2");
}

}  // namespace
}  // namespace commtest::accept
