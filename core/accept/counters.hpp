#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "core/support/json_fwd.hpp"

// What this host's kernel and adapters have counted since they started.
namespace commtest::accept {

// The kinds of Port::faults.
constexpr const char* kErrors = "errors";
constexpr const char* kDrops = "drops";
constexpr const char* kRetransmissions = "retransmissions";
constexpr const char* kResets = "link resets";

// A network interface such as "eth0", or a port for RDMA such as "mlx5_0:1".
struct Port {
  bool is_rdma = false;
  bool is_virtual = false;  // so its rate is only nominal
  bool is_up = false;
  int mbits_per_s = 0;        // 0 if it does not say
  std::uint32_t address = 0;  // of IPv4, in the network's byte order; 0 if it has none
  std::uint32_t netmask = 0;
  std::int64_t bytes = 0;  // sent and received
  std::map<std::string, std::int64_t> faults;

  bool has_true_rate() const { return !is_virtual && mbits_per_s > 0; }
};
using Ports = std::map<std::string, Port>;

struct Counters {
  Ports ports;
  std::int64_t ip_bytes = 0;       // sent and received
  std::int64_t payload_bytes = 0;  // that the rank which read these has received in link probes
};

// Of TCP.
struct Segments {
  std::int64_t sent = 0;
  std::int64_t lost = 0;  // sent again, and not needlessly

  double loss() const {
    return sent > 0 ? static_cast<double>(lost) / static_cast<double>(sent) : 0;
  }
  Segments operator+(Segments other) const { return {sent + other.sent, lost + other.lost}; }
  Segments operator-(Segments other) const { return {sent - other.sent, lost - other.lost}; }
};

Counters read_counters();
Segments read_segments();

// `folder` is laid out as /sys/class/infiniband. A port that counts no bytes is left out.
Ports rdma_ports_in(const std::filesystem::path& folder);

COMMTEST_DECLARE_JSON(Counters);
COMMTEST_DECLARE_JSON(Segments);

}  // namespace commtest::accept
