// Times the scheduling and diagnosis of `commtest accept` on a simulated cluster.
// usage: accept_scale [HOSTS [SEEDS [REPORT.json]]]

#include <fmt/format.h>

#include <string>

#include "core/report/json.hpp"
#include "core/support/clock.hpp"
#include "core/support/files.hpp"
#include "tests/unit/accept/simulation.hpp"

int main(int argc, char** argv) {
  using namespace commtest;
  constexpr int kPlanted = 10;
  constexpr int kPodSize = 250;
  const int hosts = std::max(argc > 1 ? std::stoi(argv[1]) : 10000, kPlanted);
  const int seeds = argc > 2 ? std::stoi(argv[2]) : 10;

  fmt::print("seed\tpods\tfound\tfalse\trounds\tseconds\treport bytes\n");
  for (int seed = 1; seed <= seeds; ++seed) {
    const bool pods = seed % 2 == 0;
    const double start = monotonic_seconds();
    accept::Simulation simulation(hosts, seed, pods ? kPodSize : 0);
    const auto planted = simulation.plant_slow_hosts(kPlanted);
    const report::Report report = simulation.run();
    const std::string json = report::render_json(report);
    const double seconds = monotonic_seconds() - start;

    const auto blamed = accept::complaints(report);
    const auto found = std::ranges::count_if(
        planted, [&](const std::string& name) { return blamed.contains("slow-host " + name); });
    fmt::print("{}\t{}\t{}\t{}\t{}\t{:.2f}\t{}\n", seed, pods, found, std::ssize(blamed) - found,
               simulation.link_rounds.size(), seconds, json.size());
    if (argc > 3) write_file(argv[3], json);
  }
}
