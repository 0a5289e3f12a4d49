#include "core/ranktable/hosts.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <memory>
#include <system_error>

#include "core/ranktable/address.hpp"
#include "core/support/json_file.hpp"
#include "core/support/json_struct.hpp"
#include "core/support/text.hpp"

namespace commtest::ranktable {
namespace {

std::vector<std::string> interface_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot list the network interfaces");
  }
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  std::vector<std::string> addresses;
  for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next) {
    const int family = one->ifa_addr != nullptr ? one->ifa_addr->sa_family : AF_UNSPEC;
    if (family != AF_INET && family != AF_INET6) continue;
    const void* bytes = &reinterpret_cast<const sockaddr_in*>(one->ifa_addr)->sin_addr;
    if (family == AF_INET6)
      bytes = &reinterpret_cast<const sockaddr_in6*>(one->ifa_addr)->sin6_addr;
    std::array<char, INET6_ADDRSTRLEN> text{};
    addresses.emplace_back(inet_ntop(family, bytes, text.data(), text.size()));
  }
  return addresses;
}

// Each host's first IPv4 address that no other has, which rules out bridges such as Docker's.
// None at all unless every host has one, since HCCL may want all or none.
std::vector<std::string> own_addresses(const std::vector<HostIdentity>& hosts) {
  std::map<std::string, int> users;
  for (const HostIdentity& host : hosts) {
    for (const std::string& address : host.addresses) ++users[address];
  }
  std::vector<std::string> chosen;
  for (const HostIdentity& host : hosts) {
    const auto own = std::ranges::find_if(host.addresses, [&](const std::string& text) {
      return users[text] == 1 && text.find(':') == std::string::npos && !is_loopback(text);
    });
    if (own == host.addresses.end()) return {};
    chosen.push_back(*own);
  }
  return chosen;
}

}  // namespace

bool HostIdentity::answers_to(std::string_view name_or_address) const {
  if (const auto address = parse_address(name_or_address)) {
    return name_or_address == name || std::ranges::any_of(addresses, [&](const std::string& own) {
             return parse_address(own) == address;
           });
  }
  const std::string own = lower_case(name);
  const std::string other = lower_case(name_or_address);
  return own == other || own == other.substr(0, other.find('.')) ||
         (other == own.substr(0, own.find('.')) && !parse_address(own));
}

COMMTEST_JSON_STRUCT(HostIdentity, name, boot_id, addresses, ranks)

HostIdentity this_host() {
  utsname system{};
  uname(&system);
  HostIdentity host{.name = system.nodename, .addresses = interface_addresses()};
  std::ifstream("/proc/sys/kernel/random/boot_id") >> host.boot_id;
  return host;
}

std::vector<HostIdentity> distinct_hosts(const std::vector<HostIdentity>& by_rank) {
  std::vector<HostIdentity> hosts;
  std::map<std::pair<std::string, std::string>, std::size_t> index;
  for (std::size_t rank = 0; rank < by_rank.size(); ++rank) {
    const HostIdentity& host = by_rank[rank];
    const auto [slot, is_new] = index.try_emplace({host.name, host.boot_id}, hosts.size());
    if (is_new) hosts.push_back(host);
    hosts[slot->second].ranks.push_back(static_cast<int>(rank));
  }
  return hosts;
}

std::string generate_table(const std::vector<HostIdentity>& hosts) {
  const std::vector<std::string> addresses = own_addresses(hosts);
  std::map<std::string, int> bearers;
  for (const HostIdentity& host : hosts) ++bearers[host.name];
  Json servers = Json::array();
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    const HostIdentity& host = hosts[i];
    Json server = {{"server_id", host.name}};
    if (bearers[host.name] > 1) {
      server["server_id"] = addresses.empty() ? fmt::format("{}#{}", host.name, i) : addresses[i];
    }
    if (!addresses.empty()) server["host_ip"] = addresses[i];
    for (std::size_t position = 0; position < host.ranks.size(); ++position) {
      server["device"].push_back({{"device_id", std::to_string(position)},
                                  {"rank_id", std::to_string(host.ranks[position])}});
    }
    servers.push_back(std::move(server));
  }
  const Json table = {{"status", "completed"},
                      {"version", "1.0"},
                      {"server_count", std::to_string(hosts.size())},
                      {"server_list", std::move(servers)}};
  return dump_json(table, 2) + '\n';
}

}  // namespace commtest::ranktable
