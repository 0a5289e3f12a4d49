#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "core/accept/port_findings.hpp"
#include "tests/unit/accept/simulation.hpp"

namespace commtest::accept {
namespace {

namespace fs = std::filesystem;
using Told = std::multiset<std::string>;

constexpr std::int64_t kPayload = 1'000'000'000;

// Four hosts with InfiniBand, as a copy of sysfs each, and a management network.
class Fabric : public testing::Test {
 protected:
  Fabric() {
    for (int host = 0; host < 4; ++host) {
      write(host, "state", "4: ACTIVE");
      write(host, "rate", "100 Gb/sec (4X EDR)");
      write(host, "counters/symbol_error", "7");
      for (const char* file : {"port_xmit_data", "port_rcv_data", "link_downed"})
        write(host, std::string("counters/") + file, "0");
    }
  }
  ~Fabric() override { fs::remove_all(root_); }

  void write(int host, const std::string& file, const std::string& line) const {
    const fs::path path = root_ / std::to_string(host) / "mlx5_0/ports/1" / file;
    fs::create_directories(path.parent_path());
    std::ofstream(path) << line << '\n';
  }

  void use_fabric() const {
    for (int host = 0; host < 4; ++host) {
      for (const char* file : {"counters/port_xmit_data", "counters/port_rcv_data"})
        write(host, file, std::to_string(kPayload / 4));
    }
  }

  void use_tcp_on(const char* name) { interfaces[name].bytes = ip_bytes_ = 2 * kPayload; }

  Told complaints_after(const std::function<void()>& link_tests, double mbytes_per_s = 11000) {
    Evidence evidence(Simulation(4).hosts);
    for (const Pair pair : {Pair{0, 1}, Pair{2, 3}}) evidence.add({{pair}, {mbytes_per_s, 2}});
    log.add(PortLog::Moment::before_links, readings(0));
    link_tests();
    log.add(PortLog::Moment::after_links, readings(kPayload));
    report::Report report{.findings = network_findings(evidence, log, policy)};
    std::ranges::move(fault_findings(log), std::back_inserter(report.findings));
    for (const report::Finding& finding : report.findings) text += finding.message + "\n";
    return complaints(report);
  }

  bool says(const char* part) const { return text.find(part) != std::string::npos; }

  Ports interfaces = {{"eth0", {.is_up = true, .mbits_per_s = 1000}}};
  PortLog log;
  Policy policy;
  std::string text;

 private:
  Readings readings(std::int64_t payload) const {
    Readings all;
    for (int host = 0; host < 4; ++host) {
      Counters& counters = all[fmt::format("n{}", host)] = {interfaces, ip_bytes_, payload};
      counters.ports.merge(rdma_ports_in(root_ / std::to_string(host)));
    }
    return all;
  }

  std::int64_t ip_bytes_ = 0;
  fs::path root_ = fs::temp_directory_path() / ("commtest-sysfs-" + std::to_string(getpid()));
};

TEST_F(Fabric, ThatCarriesTheTrafficAtItsRateIsAccepted) {
  EXPECT_EQ(complaints_after([&] { use_fabric(); }), Told());
  EXPECT_EQ(text, "4 hosts: mlx5_0:1 carried the traffic, at 88% of 100000 Mbit/s\n");
}

TEST_F(Fabric, AtASmallShareOfItsRateIsNot) {
  EXPECT_EQ(complaints_after([&] { use_fabric(); }, 500), Told{"slow-network"});
  EXPECT_TRUE(says("on every host, mlx5_0:1 carried the traffic, at 4% of 100000 Mbit/s")) << text;
}

TEST_F(Fabric, ThatIsIdleBesideTheManagementNetworkIsNamed) {
  EXPECT_EQ(complaints_after([&] { use_tcp_on("eth0"); }, 115), Told{"wrong-network"});
  EXPECT_TRUE(says("TCP on eth0 (1000 Mbit/s), though mlx5_0:1 (100000 Mbit/s) is up")) << text;
}

TEST_F(Fabric, ThatCarriesOnlyTcpIsNamed) {
  interfaces["ib0"] = {.is_up = true, .mbits_per_s = 100000};
  const auto over_ipoib = [&] {
    use_tcp_on("ib0");
    use_fabric();
  };
  EXPECT_EQ(complaints_after(over_ipoib, 3000), Told{"wrong-network"});
  EXPECT_TRUE(says("TCP on ib0")) << text;
}

TEST_F(Fabric, ThatIsDownOnOneHostIsNoChoiceForIt) {
  write(2, "state", "1: DOWN");
  EXPECT_EQ(complaints_after([&] { use_tcp_on("eth0"); }, 115), Told{"wrong-network n0 n1 n3"});
}

TEST_F(Fabric, MayBeLeftIdleByThePolicy) {
  policy.ports = {"eth*"};
  EXPECT_EQ(complaints_after([&] { use_tcp_on("eth0"); }, 115), Told());
}

TEST_F(Fabric, IsHeldToThePortsOfThePolicy) {
  policy.ports = {"mlx5_1:*"};
  EXPECT_EQ(complaints_after([&] { use_fabric(); }), Told{"wrong-network"});
}

TEST_F(Fabric, WithoutCountersIsNotTakenForIdle) {
  for (int host = 0; host < 4; ++host) write(host, "counters/port_xmit_data", "N/A (no PMA)");
  EXPECT_EQ(complaints_after([] {}), Told());
  EXPECT_TRUE(says("no port whose counters commtest can read")) << text;
}

TEST_F(Fabric, AFasterAdapterThatIsIdleIsNamedButAVirtualOneIsNot) {
  for (int host = 0; host < 4; ++host) write(host, "state", "2: INIT");
  interfaces["br0"] = {.is_virtual = true, .is_up = true, .mbits_per_s = 100000};
  interfaces["eth1"] = {.is_up = true, .mbits_per_s = 25000};
  EXPECT_EQ(complaints_after([&] { use_tcp_on("eth0"); }, 115), Told{"wrong-network"});
  EXPECT_TRUE(says("eth0 (1000 Mbit/s), though eth1 (25000 Mbit/s) is up and idle")) << text;
}

TEST_F(Fabric, FaultsThatGrowNameTheirHostAndPort) {
  const auto with_faults = [&] {
    use_fabric();
    write(0, "counters/symbol_error", "9");
    write(1, "counters/symbol_error", "507");
    write(2, "counters/link_downed", "1");
    write(3, "hw_counters/local_ack_timeout_err", "4000");
  };
  EXPECT_EQ(complaints_after(with_faults),
            Told({"lossy-host n1", "lossy-host n2", "lossy-host n3"}));
  EXPECT_TRUE(says("n1 counted errors on mlx5_0:1 during the run: 500, against 0 on its peers"))
      << text;
}

TEST_F(Fabric, FaultsThatGrowEverywhereBlameNoHost) {
  const auto with_faults = [&] {
    use_fabric();
    for (int host = 0; host < 4; ++host) write(host, "counters/port_xmit_discards", "900");
  };
  EXPECT_EQ(complaints_after(with_faults), Told{"port-faults n0 n1 n2 n3"});
}

Simulation with_tcp(int hosts) {
  Simulation simulation(hosts);
  simulation.faults.emplace_back([](Measurement& m) { m.segments = {100000, 2}; });
  return simulation;
}

TEST(Loss, FollowsItsHostOrLinkWhereSpeedHolds) {
  for (const int hosts : {3, 4, 100}) {
    Simulation simulation = with_tcp(hosts);
    simulation.on_links_of(2, [](Measurement& m) { m.segments.lost = 500; });
    EXPECT_EQ(complaints(simulation.run()), Told{"lossy-host n2"}) << hosts;
  }
  Simulation simulation = with_tcp(4);
  simulation.on({1, 3}, [](Measurement& m) { m.segments.lost = 500; });
  EXPECT_EQ(complaints(simulation.run()), Told{"lossy-link n1 n3"});
}

TEST(Loss, ExplainsTheSlowLinksOfItsHost) {
  Simulation simulation = with_tcp(4);
  simulation.on_links_of(2, [](Measurement& m) { m.segments.lost = 500; });
  simulation.on({1, 2}, [](Measurement& m) { m.figures[kRate] /= 3; });
  EXPECT_EQ(complaints(simulation.run()), Told{"lossy-host n2"});
}

TEST(Loss, AsSmallAsThatOfReorderedSegmentsIsNoFault) {
  Simulation simulation = with_tcp(4);
  simulation.on({1, 3}, [](Measurement& m) { m.segments.lost = 130; });
  EXPECT_EQ(complaints(simulation.run()), Told());
}

TEST(Loss, InFirstLooksAloneIsNoFault) {
  Simulation simulation = with_tcp(8);
  simulation.on_links_of(2, [](Measurement& m) {
    if (m.probe.purpose == Purpose::screen) m.segments.lost = 500;
  });
  EXPECT_EQ(complaints(simulation.run()), Told());
}

}  // namespace
}  // namespace commtest::accept
