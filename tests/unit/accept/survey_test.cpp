#include <gtest/gtest.h>

#include "core/accept/bad_hosts.hpp"
#include "core/accept/schedule.hpp"
#include "core/accept/summary.hpp"
#include "core/report/json.hpp"
#include "core/support/errors.hpp"
#include "tests/unit/accept/simulation.hpp"

namespace commtest::accept {
namespace {

using Lines = std::multiset<std::string>;
using report::Verdict;

void halve(Measurement& m) { m.figures[kRate] /= 2; }
void cut(Measurement& m) { m = {m.probe, {}, "nothing arrived"}; }
void garble(Measurement& m) { m.corruption = "a wrong byte"; }

std::vector<Round> swept(const std::vector<HostProfile>& hosts, bool thorough) {
  std::vector<Round> rounds;
  sweep(hosts, thorough, 7, [&](const Round& round) { rounds.push_back(round); });
  return rounds;
}

// Fails the test if a host is in two probes of one round.
std::multiset<Pair> pairs_in(const std::vector<Round>& rounds) {
  std::multiset<Pair> pairs;
  for (const Round& round : rounds) {
    std::set<int> busy;
    for (const Probe& probe : round) {
      EXPECT_TRUE(busy.insert(probe.pair.low).second && busy.insert(probe.pair.high).second);
      pairs.insert(probe.pair);
    }
  }
  return pairs;
}

TEST(Schedule, SmallOrThoroughSweepsHaveEachPairOnceInAboutAsManyRoundsAsHosts) {
  for (int count = 1; count <= kAllPairsUpTo + 10; ++count) {
    const auto rounds = swept(Simulation(count).hosts, count > kAllPairsUpTo);
    const auto pairs = pairs_in(rounds);
    EXPECT_LE(std::ssize(rounds), count);
    EXPECT_EQ(std::ssize(pairs), count * (count - 1) / 2);
    EXPECT_EQ(std::set(pairs.begin(), pairs.end()).size(), pairs.size());
  }
}

TEST(Schedule, LargeSweepsGiveEachHostSeveralLinksOfEachTierInFewRounds) {
  const auto hosts = Simulation(1001, 1, 13).hosts;
  const auto rounds = swept(hosts, false);
  EXPECT_EQ(rounds.size(), 12U);
  std::map<std::pair<int, bool>, int> links;
  for (const Pair pair : pairs_in(rounds)) {
    const bool same_pod = hosts[pair.low].pod == hosts[pair.high].pod;
    for (const int host : {pair.low, pair.high}) ++links[{host, same_pod}];
  }
  EXPECT_EQ(links.size(), 2 * hosts.size());
  for (const auto& [host, count] : links) EXPECT_GE(count, 3);
}

TEST(Schedule, PackingKeepsHostsApartAndRoundsNarrow) {
  const std::vector<Probe> probes = {{{0, 1}}, {{1, 2}}, {{3, 4}}, {{5, 6}}, {{0, 2}}};
  EXPECT_EQ(pairs_in(pack(probes, 9)).size(), probes.size());
  EXPECT_EQ(pack(probes, 9).size(), 3U);
  EXPECT_EQ(pack(probes, 1).size(), probes.size());
}

struct Scene {
  const char* name;
  int hosts;
  std::function<void(Simulation&)> plant;
  Lines expected;
  int pod_size = 0;
};

// clang-format off
const Scene kScenes[] = {
    {"one host", 1, [](auto&) {}, {}},
    {"two hosts", 2, [](auto&) {}, {"inconclusive"}},
    {"three hosts", 3, [](auto&) {}, {}},
    {"healthy", 40, [](auto&) {}, {}},
    {"healthy pods", 8, [](auto&) {}, {}, 2},
    {"slow host of three", 3, [](auto& s) { s.slow_host(1); }, {"slow-host n1"}},
    {"slow first host", 4, [](auto& s) { s.slow_host(0); }, {"slow-host n0"}},
    {"half the hosts slow", 4, [](auto& s) { s.slow_host(1); s.slow_host(2); },
     {"slow-host n1", "slow-host n2"}},
    {"slow host in a pod", 4, [](auto& s) { s.slow_host(3); }, {"slow-host n3"}, 2},
    {"slow host in both tiers", 12, [](auto& s) { s.slow_host(3); }, {"slow-host n3"}, 4},
    {"slow link", 4, [](auto& s) { s.on({1, 3}, halve); }, {"slow-link n1 n3"}},
    {"slow link in a pod", 4, [](auto& s) { s.on({0, 1}, halve); }, {"slow-link n0 n1"}, 2},
    {"two slow links of one host", 6, [](auto& s) { s.on({1, 3}, halve); s.on({1, 4}, halve); },
     {"slow-link n1 n3", "slow-link n1 n4"}},
    {"slow host and link", 6, [](auto& s) { s.slow_host(0); s.on({2, 5}, halve); },
     {"slow-host n0", "slow-link n2 n5"}},
    {"late link", 4, [](auto& s) { s.on({0, 2}, [](auto& m) { m.figures[kDelay] *= 6; }); },
     {"slow-link n0 n2"}},
    {"slow memory", 4, [](auto& s) { s.on({2, 2}, [](auto& m) { m.figures[kRate] /= 3; }); },
     {"slow-host n2"}},
    {"cut link", 4, [](auto& s) { s.on({0, 3}, cut); }, {"unreachable-link n0 n3"}},
    {"cut host", 5, [](auto& s) { s.on_links_of(2, cut); }, {"unreachable-host n2"}},
    {"corrupt link", 4, [](auto& s) { s.on({1, 2}, garble); }, {"corrupt-link n1 n2"}},
    {"corrupt host", 4, [](auto& s) { s.on_links_of(2, garble); s.on({2, 2}, garble); },
     {"corrupt-host n2"}},
    {"rarely corrupt host", 9, [](auto& s) { s.on({2, 3}, garble); s.on({2, 7}, garble); },
     {"corrupt-host n2"}},
    {"corrupt host of two", 2, [](auto& s) { s.on_links_of(1, garble); s.on({1, 1}, garble); },
     {"corrupt-host n1", "inconclusive"}},
    {"slow host and cut link", 4, [](auto& s) { s.slow_host(1); s.on({1, 2}, cut); },
     {"slow-host n1", "unreachable-link n1 n2"}},
    {"host slow only at first", 8, [](auto& s) {
       s.on_links_of(4, [](auto& m) { if (m.probe.purpose == Purpose::screen) halve(m); }); }, {}},
    {"all slow from the retries on", 8, [](auto& s) {
       s.faults.push_back([](auto& m) {
         if (m.probe.purpose != Purpose::screen || m.probe.pair == Pair{2, 3}) m.figures[kRate] /= 3;
       }); }, {}},
    {"link silent only at first", 8, [](auto& s) {
       s.on({1, 2}, [](auto& m) { if (m.probe.purpose == Purpose::screen) cut(m); }); },
     {"unstable n1 n2"}},
    {"limit with two hosts", 2, [](auto& s) { s.policy.criteria.links.limit[kRate] = 2e4; },
     {"slow-link n0 n1"}},
    {"limit kept by two hosts", 2, [](auto& s) { s.policy.criteria.links.limit[kRate] = 5e3; }, {}},
    {"wider tolerance", 4, [](auto& s) { s.slow_host(1); s.policy.criteria.links.tolerance[kRate] = 3; },
     {}},
    {"other kernel", 4, [](auto& s) { s.hosts[2].kernel = "6.1"; }, {"host-differs n2"}},
    {"other library and CPU", 5, [](auto& s) { s.hosts[0].library = "x"; s.hosts[4].cpu = "y"; },
     {"host-differs n0", "host-differs n4"}},
};
// clang-format on

TEST(Survey, NamesWhatWasPlantedAndNothingElse) {
  for (const Scene& scene : kScenes) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      Simulation simulation(scene.hosts, seed, scene.pod_size);
      scene.plant(simulation);
      EXPECT_EQ(complaints(simulation.run()), scene.expected) << scene.name << ", seed " << seed;
      pairs_in(simulation.link_rounds);
    }
  }
}

TEST(Survey, RetriesASuspectAloneAgainstDifferentHealthyPartners) {
  Simulation simulation(10);
  simulation.slow_host(4);
  simulation.slow_host(5);
  simulation.run();
  std::set<int> partners;
  for (const Round& round : simulation.link_rounds) {
    for (const Probe& probe : round) {
      if (probe.purpose != Purpose::retry) continue;
      EXPECT_EQ(round.size(), 1U);
      if (probe.pair.low == 4 || probe.pair.high == 4) partners.insert(probe.pair.other_than(4));
    }
  }
  EXPECT_EQ(partners.size(), 3U);
  EXPECT_FALSE(partners.contains(5));
}

TEST(Survey, FindsTenSlowHostsAmongTenThousandInFortyRounds) {
  Simulation simulation(10000, 2026, 250);
  Lines expected;
  std::string bad_hosts;
  for (const auto& name : simulation.plant_slow_hosts(10)) {
    expected.insert("slow-host " + name);
    bad_hosts += name + "\n";
  }
  const report::Report report = simulation.run();
  EXPECT_EQ(complaints(report), expected);
  EXPECT_EQ(render_bad_hosts(report, ""), bad_hosts);
  EXPECT_LE(simulation.link_rounds.size(), 40U);
  EXPECT_EQ(report.cases.size(), 10000U);
  EXPECT_EQ(std::ranges::count(report.cases, report::Status::fail, &report::CaseResult::status),
            10);
  EXPECT_EQ(report.extra[kSummaryKey]["heat_map"]["cells"].size(), 64U);
  EXPECT_LT(report::render_json(report).size(), 5'000'000U);
}

TEST(Conclusion, AbridgesAFloodOfBadLinks) {
  Simulation simulation(32);
  simulation.faults.emplace_back([](Measurement& m) {
    if (m.probe.pair.low < 16 && m.probe.pair.high >= 16) cut(m);
  });
  const auto report = simulation.run();
  EXPECT_EQ(std::ranges::count(report.findings, "unreachable-link", &report::Finding::kind), 101);
  EXPECT_TRUE(report.findings[100].message.starts_with("156 more"));
  EXPECT_EQ(render_bad_hosts(report, ""), "");
}

TEST(Conclusion, HeatMapShowsEachLinkAgainstItsTier) {
  Simulation simulation(4, 1, 2);
  simulation.on({0, 3}, halve);
  simulation.on({1, 2}, cut);
  const Json cells = simulation.run().extra[kSummaryKey]["heat_map"]["cells"];
  EXPECT_TRUE(cells[0][0].is_null());
  EXPECT_NEAR(cells[0][1].get<double>(), 1, 0.2);
  EXPECT_NEAR(cells[0][2].get<double>(), 1, 0.2);
  EXPECT_NEAR(cells[3][0].get<double>(), 0.5, 0.1);
  EXPECT_EQ(cells[1][2], 0);
}

TEST(Conclusion, ARunThatEndsEarlyBlamesNobodyAndPassesNobody) {
  MeasurementLog log;
  log.add(discovery_entry({Simulation(3).hosts}));
  log.add(measurements_entry({{{{0, 1}}, {100, 2}}, {{{0, 2}}, {30, 2}}}));
  log.add(round_entry(Stage::links, {{{1, 2}}}));
  report::Report report;
  conclude(log, {}, report);
  EXPECT_EQ(complaints(report), (Lines{"inconclusive n0 n2", "unfinished n1 n2"}));
  for (const auto& result : report.cases) EXPECT_EQ(result.status, report::Status::not_run);

  report::Report empty;
  conclude({}, {}, empty);
  EXPECT_EQ(verdict(empty), Verdict::bad);
}

TEST(Conclusion, TellsWhoIsCutOffFromTheRollCall) {
  // One rank a host; `strays` are the hosts of the absent ranks, which come last.
  const auto after_roll = [](int answering, const std::vector<std::string>& strays) {
    MeasurementLog log;
    Discovery discovery{Simulation(answering).hosts};
    for (int host = 0; host < answering; ++host) discovery.callers.push_back(host);
    for (const std::string& name : strays) {
      const int rank = answering + discovery.absent.size();
      discovery.absent.add(rank);
      if (!name.empty()) log.add(stray_entry(rank, {name}));
    }
    log.add(discovery_entry(discovery));
    report::Report report;
    conclude(log, {}, report);
    return complaints(report);
  };
  EXPECT_EQ(after_roll(3, {"x", "x"}), Lines{"unreachable-host x"});
  EXPECT_EQ(after_roll(3, {"n1"}), Lines{"unreachable-host n1"});
  EXPECT_EQ(after_roll(1, {"x", "y"}), Lines{"unreachable-host n0"});
  EXPECT_EQ(after_roll(1, {"x"}), Lines{"unreachable-link n0 x"});
  EXPECT_EQ(after_roll(3, {""}), Lines{"unreachable-ranks"});
}

TEST(Baseline, CatchesAClusterThatIsSlowEverywhere) {
  const report::Report accepted = Simulation(4).run();
  for (const int hosts : {2, 6}) {
    Simulation same(hosts, 2);
    adopt_baseline(accepted, "b.json", same.policy.criteria);
    Simulation slow = same;
    slow.faults.emplace_back([](Measurement& m) {
      if (m.probe.pair.is_link()) halve(m);
    });
    EXPECT_EQ(complaints(same.run()), Lines{});
    EXPECT_EQ(complaints(slow.run()), Lines{"regression"});
  }
}

TEST(Baseline, OfAnotherShapeDecidesNothing) {
  Simulation with_pods(4, 1, 2);
  adopt_baseline(Simulation(4).run(), "b.json", with_pods.policy.criteria);
  EXPECT_EQ(verdict(with_pods.run()), Verdict::inconclusive);
}

TEST(Baseline, MustBeAnAcceptedRunOfAccept) {
  Criteria criteria;
  Simulation rejected(4);
  rejected.slow_host(0);
  EXPECT_THROW(adopt_baseline(rejected.run(), "b.json", criteria), UsageError);
  EXPECT_THROW(adopt_baseline({}, "b.json", criteria), UsageError);
}

}  // namespace
}  // namespace commtest::accept
