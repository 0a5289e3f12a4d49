#include "core/accept/roster.hpp"

#include <numeric>
#include <set>

#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

// "node1" of "Node1.example". An address stays whole.
std::string short_name(const std::string& name) {
  const bool is_address = name.find_first_not_of("0123456789.") == std::string::npos;
  return lower_case(is_address ? name : name.substr(0, name.find('.')));
}

}  // namespace

Roster::Roster(const Slots& listed) {
  int rank = 0;
  for (const harness::HostSlots& host : listed) {
    const auto [entry, is_new] = by_name_.emplace(lower_case(host.name), members_.size());
    if (is_new) members_.push_back({host, {.name = host.name, .ranks = 0}, rank});
    Member& member = members_[entry->second];
    member.slots.ranks = member.profile.ranks += host.ranks;
    rank += host.ranks;
  }
  // A short name serves only where it is that of one host.
  std::map<std::string, Group> by_short_name;
  for (int host = 0; host < std::ssize(members_); ++host)
    by_short_name[short_name(members_[host].slots.name)].push_back(host);
  for (const auto& [name, hosts] : by_short_name) {
    if (hosts.size() == 1) by_name_.emplace(name, hosts.front());
  }
}

void Roster::learn(const std::vector<HostProfile>& answered) {
  const Group all = present();
  std::set<int> unmatched(all.begin(), all.end());
  std::vector<const HostProfile*> strangers;
  const auto match = [&](int host, const HostProfile& profile) {
    members_[host].profile = profile;
    if (members_[host].slots.ranks == 0) members_[host].slots.ranks = profile.ranks;
    by_name_[lower_case(profile.name)] = host;
  };
  for (const HostProfile& profile : answered) {
    auto host = find(profile.launcher_name);
    if (!host) host = find(profile.name);
    if (host && unmatched.erase(*host) > 0) {
      match(*host, profile);
    } else {
      strangers.push_back(&profile);
    }
  }
  // Hosts that were listed by address or alias come in the order of the list.
  if (strangers.size() != unmatched.size()) return;
  auto host = unmatched.begin();
  for (const HostProfile* profile : strangers) match(*host++, *profile);
}

std::optional<int> Roster::find(const std::string& name) const {
  for (const std::string& key : {lower_case(name), short_name(name)}) {
    if (by_name_.contains(key)) return by_name_.at(key);
  }
  return std::nullopt;
}

std::vector<HostProfile> Roster::profiles() const {
  std::vector<HostProfile> all;
  for (const Member& member : members_) all.push_back(member.profile);
  return all;
}

Group Roster::present() const {
  Group hosts;
  for (int host = 0; host < std::ssize(members_); ++host) {
    if (members_[host].is_present) hosts.push_back(host);
  }
  return hosts;
}

Slots Roster::slots_of(const Group& group) const {
  Slots slots;
  for (const int host : group) slots.push_back(members_[host].slots);
  return slots;
}

harness::TableLayout Roster::pods_among(const harness::TableLayout& table) const {
  std::map<int, std::string> pods;
  for (const auto& server : table.servers) {
    for (const int rank : server.ranks) pods[rank] = server.pod;
  }
  harness::TableLayout layout{table.path};
  int rank = 0;
  for (const int host : present()) {
    const Member& member = members_[host];
    std::vector<int> ranks(member.slots.ranks);
    std::iota(ranks.begin(), ranks.end(), std::exchange(rank, rank + member.slots.ranks));
    layout.servers.push_back({.id = member.slots.name,
                              .pod = pods[member.first_rank],
                              .ranks = ranks,
                              .devices = std::vector(ranks.size(), -1)});
  }
  return layout;
}

}  // namespace commtest::accept
