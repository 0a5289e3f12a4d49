#include "core/accept/inventory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>

#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using Hosts = std::vector<HostProfile>;

// Firmware keeps a little of the memory, and not the same on every host.
constexpr double kMemorySlack = 0.02;

std::string memory_text(double mib) { return fmt::format("{:.1f} GiB", mib / 1024); }

std::string speed_text(const machine::Interface& interface) {
  return interface.mbits_per_s > 0 ? fmt::format("{} Mbit/s", interface.mbits_per_s) : "unknown";
}

// A host whose value is empty is not compared.
void add_odd_hosts(const Hosts& hosts, const std::string& what,
                   const std::function<std::string(const HostProfile&)>& value_of,
                   std::vector<report::Finding>& findings) {
  std::map<std::string, std::vector<std::string>> by_value;
  for (const HostProfile& host : hosts) by_value[value_of(host)].push_back(host.name);
  const auto size = [](const auto& entry) { return entry.second.size(); };
  by_value.erase("");
  const auto usual = std::ranges::max_element(by_value, {}, size);
  for (const auto& [value, names] : by_value) {
    if (value == usual->first) continue;
    // Without a majority nobody is the odd one, so both sides are named.
    std::vector<std::string> named = names;
    if (names.size() == size(*usual))
      named.insert(named.end(), usual->second.begin(), usual->second.end());
    findings.push_back({report::Severity::warning, "host-differs", named,
                        fmt::format("{} is {} on {}, but {} on {}", what, value, some_names(names),
                                    usual->first, some_names(usual->second))});
  }
}

// An interface that few hosts have, such as a container's, says nothing.
void add_odd_interfaces(const Hosts& hosts, std::vector<report::Finding>& findings) {
  std::map<std::string, std::size_t> counts;
  for (const HostProfile& host : hosts) {
    for (const auto& entry : host.interfaces) ++counts[entry.first];
  }
  for (const auto& entry : counts) {
    const std::string& name = entry.first;
    if (2 * entry.second <= hosts.size()) continue;
    const auto add = [&](const std::string& what, const auto& text, const char* if_absent) {
      const auto value_of = [&](const HostProfile& host) -> std::string {
        return host.interfaces.contains(name) ? text(host.interfaces.at(name)) : if_absent;
      };
      add_odd_hosts(hosts, fmt::format("{} {}", what, name), value_of, findings);
    };
    add("the interface", [](const auto&) { return "up"; }, "down or absent");
    add("the MTU of", [](const auto& interface) { return std::to_string(interface.mtu); }, "");
    add("the speed of", speed_text, "");
  }
}

}  // namespace

std::vector<report::Finding> odd_host_findings(const Hosts& all) {
  Hosts hosts = all;
  std::erase_if(hosts, [](const HostProfile& host) { return host.cores == 0; });
  std::vector<double> sizes;
  for (const HostProfile& host : hosts) sizes.push_back(static_cast<double>(host.memory_mib));
  const double usual = quantile(kRate, sizes, 0.5);
  const auto memory = [&](const HostProfile& host) {
    const auto own = static_cast<double>(host.memory_mib);
    return memory_text(std::abs(own - usual) <= kMemorySlack * usual ? usual : own);
  };
  const auto quoted = [](std::string HostProfile::* field) {
    return [field](const HostProfile& host) { return fmt::format("\"{}\"", host.*field); };
  };
  std::vector<report::Finding> findings;
  add_odd_hosts(
      hosts, "the number of cores",
      [](const HostProfile& host) { return std::to_string(host.cores); }, findings);
  add_odd_hosts(hosts, "the memory", memory, findings);
  add_odd_hosts(hosts, "the CPU", quoted(&HostProfile::cpu), findings);
  add_odd_hosts(hosts, "the kernel", quoted(&HostProfile::kernel), findings);
  add_odd_hosts(hosts, "the MPI library", quoted(&HostProfile::library), findings);
  add_odd_interfaces(hosts, findings);
  return findings;
}

std::string inventory_of(const HostProfile& host) {
  constexpr std::size_t kMostInterfaces = 8;
  if (host.cores == 0) return "";
  std::vector<std::string> parts = {fmt::format("{} of {}", counted(host.cores, "core"), host.cpu),
                                    memory_text(static_cast<double>(host.memory_mib)), host.kernel};
  for (const auto& [name, interface] : host.interfaces) {
    if (parts.size() < 3 + kMostInterfaces)
      parts.push_back(
          fmt::format("{} (MTU {}, speed {})", name, interface.mtu, speed_text(interface)));
  }
  return fmt::format("{} has {}.", host.name, fmt::join(parts, ", "));
}

}  // namespace commtest::accept
