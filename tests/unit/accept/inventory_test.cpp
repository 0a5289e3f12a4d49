#include "core/accept/inventory.hpp"

#include <gtest/gtest.h>

namespace commtest::accept {
namespace {

using Texts = std::vector<std::string>;

// What is said of three like hosts once `change` has been made to the second.
std::vector<std::string> remarks_after(const std::function<void(HostProfile&)>& change) {
  std::vector<HostProfile> hosts;
  for (const char* name : {"a", "b", "c"}) {
    hosts.push_back({.name = name, .library = "L 1", .cores = 64, .memory_mib = 256 << 10});
    hosts.back().interfaces["ib0"] = {.mtu = 4092, .mbits_per_s = 200000};
  }
  change(hosts[1]);
  std::vector<std::string> messages;
  for (const report::Finding& finding : odd_host_findings(hosts)) {
    EXPECT_EQ(finding.hosts, (Texts{"b"}));
    messages.push_back(finding.message);
  }
  return messages;
}

TEST(Inventory, TheOddHostIsNamedBesideTheRest) {
  EXPECT_EQ(remarks_after([](HostProfile& b) { b.cores = 32; }),
            (Texts{"the number of cores is 32 on b, but 64 on a, c"}));
  EXPECT_EQ(remarks_after([](HostProfile& b) { b.memory_mib -= 16 << 10; }),
            (Texts{"the memory is 240.0 GiB on b, but 256.0 GiB on a, c"}));
  EXPECT_EQ(remarks_after([](HostProfile& b) { b.library = "L 2"; }),
            (Texts{"the MPI library is \"L 2\" on b, but \"L 1\" on a, c"}));
  EXPECT_EQ(remarks_after([](HostProfile& b) { b.interfaces["ib0"].mbits_per_s /= 2; }),
            (Texts{"the speed of ib0 is 100000 Mbit/s on b, but 200000 Mbit/s on a, c"}));
  EXPECT_EQ(remarks_after([](HostProfile& b) { b.interfaces.clear(); }),
            (Texts{"the interface ib0 is down or absent on b, but up on a, c"}));
}

TEST(Inventory, HarmlessDifferencesAreNotReported) {
  EXPECT_EQ(remarks_after([](HostProfile& b) { b.memory_mib -= 300; }), Texts());
  EXPECT_EQ(remarks_after([](HostProfile& b) { b.interfaces["docker0"] = {}; }), Texts());
  EXPECT_EQ(remarks_after([](HostProfile& b) { b = {.name = "never answered"}; }), Texts());
}

}  // namespace
}  // namespace commtest::accept
