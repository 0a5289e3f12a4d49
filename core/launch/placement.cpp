#include "core/launch/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "core/support/errors.hpp"
#include "core/support/machine.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

constexpr long long kMaxRanks = 10000000;
constexpr int kNoLimit = std::numeric_limits<int>::max();

HostList each_once(const HostList& list) {
  HostList hosts;
  std::map<std::string, std::size_t> places;
  for (const ListedHost& host : list) {
    const auto [place, is_new] = places.emplace(host.slots.name, hosts.size());
    if (is_new) {
      hosts.push_back(host);
    } else {
      hosts[place->second].slots.ranks += host.slots.ranks;
    }
  }
  return hosts;
}

// Gives one rank after another to each host that is below its limit. Returns how many are left.
int deal(int ranks, const HostList& hosts, int (*limit)(const ListedHost&),
         std::vector<int>& dealt) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < hosts.size(); ++i) open.push_back(i);
  while (ranks > 0) {
    std::erase_if(open, [&](std::size_t i) { return dealt[i] >= limit(hosts[i]); });
    if (open.empty()) break;
    for (auto i = open.begin(); i != open.end() && ranks > 0; ++i, --ranks) ++dealt[*i];
  }
  return ranks;
}

int slots_of(const ListedHost& host) { return host.slots.ranks > 0 ? host.slots.ranks : kNoLimit; }
int most_of(const ListedHost& host) { return host.most > 0 ? host.most : kNoLimit; }

std::vector<int> ranks_by_host(const HostList& hosts, std::optional<int> ranks,
                               std::optional<int> ranks_per_host) {
  std::vector<int> dealt(hosts.size());
  int left = ranks.value_or(kNoLimit);
  if (!ranks_per_host) {
    left = deal(deal(left, hosts, slots_of, dealt), hosts, most_of, dealt);
    if (left == 0) return dealt;
    throw UsageError(fmt::format("-n {} is more than the max_slots of the hosts allow", *ranks));
  }
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    left -= dealt[i] = std::min(left, *ranks_per_host);
    if (dealt[i] <= most_of(hosts[i])) continue;
    throw UsageError(fmt::format("--ranks-per-host {} is more than the max_slots of {}",
                                 *ranks_per_host, hosts[i].slots.name));
  }
  if (!ranks || left == 0) return dealt;
  throw UsageError(fmt::format("-n {} does not fit on {} with --ranks-per-host {}", *ranks,
                               counted(hosts.size(), "host"), *ranks_per_host));
}

}  // namespace

Spread spread(const HostList& list, std::optional<int> ranks, std::optional<int> ranks_per_host) {
  Spread result;
  long long slots = 0;
  bool all_counted = true;
  for (const ListedHost& host : list) {
    slots += ranks_per_host.value_or(host.slots.ranks);
    all_counted = all_counted && ranks_per_host.value_or(host.slots.ranks) > 0;
  }
  if (!ranks && slots > kMaxRanks)
    throw UsageError(fmt::format("a job may have at most {} ranks, not {}", kMaxRanks, slots));
  // The list as it stands may have a line for each rank, in an order that matters.
  if (!ranks_per_host && (!ranks || (all_counted && *ranks == slots))) {
    for (const ListedHost& host : list) result.placement.hosts.push_back(host.slots);
    if (all_counted) result.placement.ranks = static_cast<int>(slots);
    return result;
  }
  const HostList hosts = each_once(list);
  const std::vector<int> dealt = ranks_by_host(hosts, ranks, ranks_per_host);
  result.placement.ranks = 0;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    *result.placement.ranks += dealt[i];
    if (dealt[i] == 0) {
      result.left_out.push_back(hosts[i].slots.name);
    } else {
      result.placement.hosts.emplace_back(hosts[i].slots).ranks = dealt[i];
    }
  }
  return result;
}

harness::Placement same_placement(const std::vector<harness::Host>& hosts) {
  harness::Placement placement{.ranks = 0};
  for (const auto& host : hosts) {
    *placement.ranks += host.ranks.size();
    placement.hosts.push_back({host.launcher_name, host.ranks.size()});
  }
  if (hosts.size() == 1 && hosts.front().name == machine::host_name()) placement.hosts.clear();
  return placement;
}

}  // namespace commtest::launch
