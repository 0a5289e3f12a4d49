#include "core/accept/port_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace commtest::accept {
namespace {

// A port carries the traffic if the busiest moved no more than so many times its bytes.
constexpr int kBusiestToCarrier = 5;
constexpr std::size_t kMostInterfacesToCompare = 4;

}  // namespace

PortUse::PortUse(const Counters& before, const Counters& after) : ports(after.ports) {
  const std::int64_t payload = after.payload_bytes - before.payload_bytes;
  is_over_ip = after.ip_bytes - before.ip_bytes >= payload;
  std::int64_t most = 0;
  std::int64_t total = 0;
  for (auto& [name, port] : ports) {
    port.bytes = before.ports.contains(name) ? port.bytes - before.ports.at(name).bytes : 0;
    most = std::max(most, port.bytes);
    total += port.bytes;
  }
  if (payload <= 0 || total < payload) return;
  for (const auto& [name, port] : ports) {
    if (kBusiestToCarrier * port.bytes >= most) carriers.push_back(name);
  }
  // The same bytes pass a bond and its adapters, or an interface of IPoIB and its port.
  const auto keep_if_any = [&](const auto& test) {
    const auto fails = [&](const std::string& name) { return !test(ports.at(name)); };
    if (!std::ranges::all_of(carriers, fails)) std::erase_if(carriers, fails);
  };
  keep_if_any([&](const Port& port) { return port.is_rdma != is_over_ip; });
  keep_if_any([](const Port& port) { return !port.is_virtual; });
  std::ranges::stable_sort(carriers, {},
                           [&](const std::string& name) { return ports.at(name).mbits_per_s; });
}

bool PortUse::carries(const std::string& port) const {
  return std::ranges::count(carriers, port) > 0;
}

std::string PortUse::names() const { return fmt::format("{}", fmt::join(carriers, " and ")); }

void PortLog::add(Moment moment, const Readings& readings) {
  for (const auto& [host, counters] : readings) {
    if (moment == Moment::after_links && last_.contains(host))
      uses_.try_emplace(host, last_.at(host), counters);
    first_.try_emplace(host, counters);
    last_[host] = counters;
  }
}

std::map<std::string, Ports> PortLog::growth() const {
  std::map<std::string, Ports> all;
  for (const auto& [host, first] : first_) {
    for (auto [name, port] : last_.at(host).ports) {
      if (!first.ports.contains(name)) continue;
      for (const auto& [kind, count] : first.ports.at(name).faults) port.faults[kind] -= count;
      all[host][name] = std::move(port);
    }
  }
  return all;
}

std::vector<std::string> interfaces_to_compare(const PortUse& one, const PortUse& other) {
  std::vector<std::string> names;
  bool is_in_doubt = false;
  for (const auto& [name, port] : one.ports) {
    const Port far = other.ports.contains(name) ? other.ports.at(name) : Port();
    // The bridge of a container engine has the same address on every host.
    if (!port.is_up || !far.is_up || port.address == 0 || port.address == far.address ||
        (port.address & port.netmask) != (far.address & port.netmask)) {
      continue;
    }
    names.insert(one.carries(name) ? names.begin() : names.end(), name);
    is_in_doubt = is_in_doubt || !port.has_true_rate();
  }
  if (!one.is_over_ip || !is_in_doubt || names.size() < 2 || !one.carries(names.front())) return {};
  names.resize(std::min(names.size(), kMostInterfacesToCompare));
  return names;
}

}  // namespace commtest::accept
