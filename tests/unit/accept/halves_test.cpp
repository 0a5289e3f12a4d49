#include "core/accept/halves.hpp"

#include <gtest/gtest.h>

#include "tests/unit/accept/simulation.hpp"

namespace commtest::accept {
namespace {

constexpr int kSeeds = 30;

// Hosts have the rate 1. Those behind the uplink share its rate with all pairs that cross it.
struct Switches {
  int hosts;
  std::function<bool(int)> is_behind;
  double uplink;
  std::set<int> slow_hosts;
  double cores = 1e9;  // the pairs that the machine can drive at the full rate

  Halves load(std::uint64_t seed) const {
    std::mt19937_64 random(seed);
    const auto crosses = [&](const Probe& one) {
      return is_behind(one.pair.low) != is_behind(one.pair.high);
    };
    const auto measure = [&](const Round& round) {
      const auto crossing = static_cast<double>(std::ranges::count_if(round, crosses));
      std::vector<Measurement> all;
      for (const Probe& probe : round) {
        double rate = std::min(1.0, cores / static_cast<double>(round.size()));
        if (crosses(probe)) rate = std::min(rate, uplink / crossing);
        if (slow_hosts.contains(probe.pair.low) || slow_hosts.contains(probe.pair.high)) rate /= 10;
        all.push_back({probe, {0, 0, rate * std::lognormal_distribution(0.0, 0.05)(random)}});
      }
      return all;
    };
    return load_halves(Evidence(Simulation(hosts).hosts), {.seed = seed}, measure)
        .value_or(Halves());
  }

  int times_found() const {
    int found = 0;
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
      const Halves halves = load(seed);
      std::array<std::vector<int>, 2> sides;
      for (int host = 0; host < hosts; ++host)
        sides[is_behind(host) != is_behind(0) ? 1 : 0].push_back(host);
      EXPECT_TRUE(!halves.is_thin || halves.sides == sides) << hosts << " hosts, seed " << seed;
      found += halves.is_thin ? 1 : 0;
    }
    return found;
  }
};

bool is_odd(int host) { return host % 2 == 1; }

TEST(Halves, AThinUplinkGivesItsSidesInAnyOrderOfTheHosts) {
  EXPECT_EQ((Switches{4, is_odd, 1}.times_found()), kSeeds);
  EXPECT_EQ((Switches{8, is_odd, 1}.times_found()), kSeeds);
  EXPECT_EQ((Switches{7, is_odd, 1}.times_found()), kSeeds);
  EXPECT_EQ((Switches{64, is_odd, 4}.times_found()), kSeeds);
  EXPECT_EQ((Switches{200, [](int host) { return host / 20 == 3; }, 4}.times_found()), kSeeds);
}

TEST(Halves, AnUplinkThatOnlyTheWorstPairsFillIsFoundBetweenTheHalvesOfTheList) {
  EXPECT_EQ((Switches{16, [](int host) { return host >= 8; }, 4}.times_found()), kSeeds);
}

TEST(Halves, SlowHostsAndABusyMachineAreNoUplink) {
  for (const int hosts : {4, 5, 6, 16}) {
    EXPECT_EQ((Switches{hosts, is_odd, 100}.times_found()), 0);
    EXPECT_EQ((Switches{hosts, is_odd, 100, {1}}.times_found()), 0);
    EXPECT_EQ((Switches{hosts, is_odd, 100, {0, 1}}.times_found()), 0);
    EXPECT_EQ((Switches{hosts, is_odd, 100, {}, 1}.times_found()), 0);
  }
}

TEST(Halves, AThinUplinkExplainsTheSlowLinksAcrossItAndNoOthers) {
  Evidence evidence(Simulation(4).hosts);
  for (const Pair pair : {Pair{0, 1}, Pair{0, 2}}) evidence.add({{pair}, {1, 1}});
  Diagnosis diagnosis{.suspects = {{{0, 1}, Fault::slow, {0}},
                                   {{0, 2}, Fault::slow, {1}},
                                   {{0, 2}, Fault::corrupt, {1}}}};
  excuse_crossings({.sides = {{{0, 1}, {2, 3}}}, .is_thin = true}, evidence, diagnosis);
  ASSERT_EQ(diagnosis.suspects.size(), 2U);
  EXPECT_EQ(diagnosis.suspects[0].subject, Pair::of(0, 1));
  EXPECT_EQ(diagnosis.suspects[1].fault, Fault::corrupt);
}

}  // namespace
}  // namespace commtest::accept
