#include "core/accept/counters.hpp"

#include <fmt/format.h>
#include <linux/ethtool.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cstring>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/support/descriptor.hpp"
#include "core/support/json_struct.hpp"
#include "core/support/machine.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

namespace fs = std::filesystem;

// Such a file has pairs of lines, "Tcp: OutSegs ..." and "Tcp: 7 ...". The keys are as
// "Tcp:OutSegs".
std::map<std::string, std::int64_t> protocol_counters() {
  std::map<std::string, std::int64_t> counters;
  for (const char* path : {"/proc/net/snmp", "/proc/net/netstat"}) {
    std::ifstream file(path);
    for (std::string head, body; std::getline(file, head) && std::getline(file, body);) {
      std::istringstream names(head);
      std::istringstream values(body);
      std::string protocol;
      names >> protocol;
      values >> protocol;
      for (std::string name; names >> name;) values >> counters[protocol + name];
    }
  }
  return counters;
}

template <class T>
T value_of(const rtattr* attribute) {
  T value{};
  std::memcpy(&value, RTA_DATA(attribute),
              std::min<std::size_t>(sizeof value, RTA_PAYLOAD(attribute)));
  return value;
}

void add_link(const nlmsghdr* message, Ports& ports) {
  const auto* const link = static_cast<const ifinfomsg*>(NLMSG_DATA(message));
  if ((link->ifi_flags & IFF_LOOPBACK) != 0) return;
  std::string name;
  Port port;
  int left = static_cast<int>(IFLA_PAYLOAD(message));
  for (const rtattr* part = IFLA_RTA(link); RTA_OK(part, left); part = RTA_NEXT(part, left)) {
    if (part->rta_type == IFLA_IFNAME) name = static_cast<const char*>(RTA_DATA(part));
    if (part->rta_type == IFLA_CARRIER_DOWN_COUNT)
      port.faults[kResets] = value_of<std::uint32_t>(part);
    if (part->rta_type != IFLA_STATS64) continue;
    const auto counted = value_of<rtnl_link_stats64>(part);
    port.bytes = static_cast<std::int64_t>(counted.rx_bytes + counted.tx_bytes);
    port.faults[kErrors] = static_cast<std::int64_t>(counted.rx_errors + counted.tx_errors);
    port.faults[kDrops] = static_cast<std::int64_t>(counted.rx_dropped + counted.tx_dropped +
                                                    counted.rx_missed_errors);
  }
  ports[name] = port;
}

// Unlike /sys, netlink answers for the network namespace of the caller.
Ports counted_interfaces() {
  const Descriptor kernel(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
  const struct {
    nlmsghdr head;
    ifinfomsg link;
  } request{{sizeof request, RTM_GETLINK, NLM_F_REQUEST | NLM_F_DUMP}};
  Ports ports;
  if (send(kernel.get(), &request, sizeof request, 0) < 0) return ports;
  std::vector<nlmsghdr> room(4096);
  for (ssize_t left = 0;
       (left = recv(kernel.get(), room.data(), room.size() * sizeof(nlmsghdr), 0)) > 0;) {
    for (nlmsghdr* message = room.data(); NLMSG_OK(message, left);
         message = NLMSG_NEXT(message, left)) {
      if (message->nlmsg_type != RTM_NEWLINK) return ports;
      add_link(message, ports);
    }
  }
  return ports;
}

void describe_interface(int handle, const std::string& name, Port& port) {
  ifreq request{};
  name.copy(request.ifr_name, IFNAMSIZ - 1);
  const auto address_by = [&](unsigned long question) -> std::uint32_t {
    sockaddr_in answer{};
    if (ioctl(handle, question, &request) == 0)
      std::memcpy(&answer, &request.ifr_addr, sizeof answer);
    return answer.sin_addr.s_addr;
  };
  port.address = address_by(SIOCGIFADDR);
  port.netmask = address_by(SIOCGIFNETMASK);
  ethtool_drvinfo device{.cmd = ETHTOOL_GDRVINFO};
  request.ifr_data = reinterpret_cast<char*>(&device);
  ioctl(handle, SIOCETHTOOL, &request);
  // An adapter has an address on PCI, and so has that of a virtual machine.
  port.is_virtual = !matches_any(device.bus_info, {"*:*:*.*"}) ||
                    matches_any(device.driver, {"virtio_net", "vmxnet3", "ena", "gve"});
}

Ports network_interfaces() {
  Ports ports = counted_interfaces();
  const Descriptor handle(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  for (auto& [name, port] : ports) describe_interface(handle.get(), name, port);
  for (const auto& [name, interface] : machine::interfaces()) {
    ports[name].is_up = true;
    ports[name].mbits_per_s = interface.mbits_per_s;
  }
  // A host may have hundreds for its containers.
  std::erase_if(ports,
                [](const auto& one) { return one.second.is_virtual && one.second.address == 0; });
  return ports;
}

// 0 where the file is absent, or says "N/A".
template <class T = std::int64_t>
T number_in(const fs::path& file) {
  T number = 0;
  std::ifstream(file) >> number;
  return number;
}

Port rdma_port_at(const fs::path& folder) {
  constexpr int kActive = 4;
  constexpr int kBytesPerWord = 4;
  constexpr std::pair<const char*, const char*> kFaultFiles[] = {
      {kErrors, "counters/symbol_error"},
      {kErrors, "counters/port_rcv_errors"},
      {kErrors, "counters/local_link_integrity_errors"},
      {kDrops, "counters/port_xmit_discards"},
      {kDrops, "counters/excessive_buffer_overrun_errors"},
      {kResets, "counters/link_downed"},
      {kResets, "counters/link_error_recovery"},
      {kRetransmissions, "hw_counters/local_ack_timeout_err"},
      {kRetransmissions, "hw_counters/packet_seq_err"}};
  // The files read "4: ACTIVE" and "100 Gb/sec (4X EDR)".
  Port port{.is_rdma = true,
            .is_up = number_in(folder / "state") == kActive,
            .mbits_per_s = static_cast<int>(1000 * number_in<double>(folder / "rate")),
            .bytes = kBytesPerWord * (number_in(folder / "counters/port_xmit_data") +
                                      number_in(folder / "counters/port_rcv_data"))};
  for (const auto& [kind, file] : kFaultFiles) port.faults[kind] += number_in(folder / file);
  return port;
}

}  // namespace

Ports rdma_ports_in(const fs::path& folder) {
  Ports ports;
  std::error_code absent;
  for (const fs::path& device : fs::directory_iterator(folder, absent)) {
    for (const fs::path& port : fs::directory_iterator(device / "ports", absent)) {
      if (std::int64_t words = 0; !(std::ifstream(port / "counters/port_xmit_data") >> words))
        continue;
      ports[fmt::format("{}:{}", device.filename().string(), port.filename().string())] =
          rdma_port_at(port);
    }
  }
  return ports;
}

Counters read_counters() {
  auto protocols = protocol_counters();
  Counters counters{network_interfaces(),
                    protocols["IpExt:InOctets"] + protocols["IpExt:OutOctets"]};
  counters.ports.merge(rdma_ports_in("/sys/class/infiniband"));
  return counters;
}

Segments read_segments() {
  auto counters = protocol_counters();
  return {counters["Tcp:OutSegs"],
          counters["Tcp:RetransSegs"] - counters["TcpExt:TCPDSACKRecvSegs"]};
}

COMMTEST_JSON_STRUCT(Port, is_rdma, is_virtual, is_up, mbits_per_s, address, netmask, bytes, faults)
COMMTEST_JSON_STRUCT(Counters, ports, ip_bytes, payload_bytes)
COMMTEST_JSON_STRUCT(Segments, sent, lost)

}  // namespace commtest::accept
