#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <random>
#include <set>

#include "core/accept/conclusion.hpp"
#include "core/accept/measurement_log.hpp"
#include "core/accept/survey.hpp"

namespace commtest::accept {

// A cluster of numbers in place of machines. All but the probes themselves is the product's code:
// the schedule, the retries, the log, the diagnosis and the report.
struct Simulation {
  explicit Simulation(int host_count, std::uint64_t random_seed = 1, int pod_size = 0)
      : seed(random_seed), random(random_seed) {
    for (int host = 0; host < host_count; ++host) {
      hosts.push_back({.name = fmt::format("n{}", host),
                       .pod = pod_size > 0 ? std::to_string(host / pod_size) : "",
                       .cores = 8,
                       .memory_mib = 64000 + host % 7,
                       .interfaces = {{"ib0", {4092, 100000}}}});
    }
  }

  std::uint64_t seed;
  std::mt19937_64 random;
  std::vector<HostProfile> hosts;
  Policy policy;
  bool thorough = false;
  // Called on each measurement, to plant faults in it.
  std::vector<std::function<void(Measurement&)>> faults;
  std::vector<Round> link_rounds;

  void slow_host(int host, double share = 0.5) {
    on_links_of(host, [=](Measurement& m) { m.figures[kRate] *= share; });
  }

  void on_links_of(int host, const std::function<void(Measurement&)>& fault) {
    faults.emplace_back([=](Measurement& m) {
      const Pair pair = m.probe.pair;
      if (pair.is_link() && (pair.low == host || pair.high == host)) fault(m);
    });
  }

  void on(Pair pair, const std::function<void(Measurement&)>& fault) {
    faults.emplace_back([=](Measurement& m) {
      if (m.probe.pair == pair) fault(m);
    });
  }

  // Returns the names of the planted hosts.
  std::set<std::string> plant_slow_hosts(std::size_t count) {
    std::set<std::string> names;
    while (names.size() < count) {
      const auto host = static_cast<int>(random() % hosts.size());
      if (names.insert(hosts[host].name).second) slow_host(host);
    }
    return names;
  }

  // Each figure varies by 8%, and one measurement in 100 is disturbed: up to five times slower.
  // Links between pods have a quarter of the bandwidth.
  Measurement measure(const Probe& probe) {
    std::lognormal_distribution<double> noise(0, 0.08);
    const double disturbance =
        random() % 100 == 0 ? std::uniform_real_distribution(1.0, 5.0)(random) : 1;
    const double tier = hosts[probe.pair.low].pod == hosts[probe.pair.high].pod ? 1 : 4;
    Measurement result{probe, {10000 / tier / disturbance, 2 * disturbance}};
    for (double& figure : result.figures) figure *= noise(random);
    for (const auto& fault : faults) fault(result);
    return result;
  }

  report::Report run() {
    MeasurementLog log;
    log.add(discovery_entry({hosts}));
    for (const Stage stage : {Stage::hosts, Stage::links}) {
      Evidence evidence(hosts);
      conduct({stage, policy.criteria, thorough, seed}, evidence, [&](const Round& round) {
        if (stage == Stage::links) link_rounds.push_back(round);
        std::vector<Measurement> measurements;
        measurements.reserve(round.size());
        for (const Probe& probe : round) measurements.push_back(measure(probe));
        log.add(round_entry(stage, round));
        log.add(measurements_entry(measurements));
        return measurements;
      });
    }
    report::Report report;
    conclude(log, policy, report);
    return report;
  }
};

// Every finding above `info`, as "kind host host".
inline std::multiset<std::string> complaints(const report::Report& report) {
  std::multiset<std::string> lines;
  for (const auto& finding : report.findings) {
    if (finding.severity == report::Severity::info) continue;
    std::string line = finding.kind;
    for (const auto& host : finding.hosts) line += " " + host;
    lines.insert(line);
  }
  return lines;
}

}  // namespace commtest::accept
