#include "core/ranktable/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "core/ranktable/address.hpp"
#include "core/support/rank_set.hpp"

namespace commtest::ranktable {
namespace {

using Result = Judgement::Result;

}  // namespace

Comparison::Comparison(harness::TableLayout table, std::vector<HostIdentity> hosts)
    : table_(std::move(table)),
      hosts_(std::move(hosts)),
      server_index_(table_.rank_count()),
      host_index_(table_.rank_count()) {
  for (std::size_t i = 0; i < table_.servers.size(); ++i) {
    for (const int rank : table_.servers[i].ranks) server_index_.at(rank) = i;
  }
  for (std::size_t i = 0; i < hosts_.size(); ++i) {
    for (const int rank : hosts_[i].ranks) host_index_.at(rank) = i;
  }
  find_homes();
}

bool Comparison::claims(std::size_t server, const HostIdentity& host) const {
  const auto& entry = table_.servers[server];
  return std::ranges::any_of(
      std::array{&entry.id, &entry.host_address, &entry.container_address},
      [&](const std::string* text) { return !is_loopback(*text) && host.answers_to(*text); });
}

// A server is the host that it names, or else the free host that has most of its ranks. So when two
// ranks are swapped, it is those two that are away from home.
void Comparison::find_homes() {
  std::map<std::pair<std::size_t, std::size_t>, int> shared_ranks;
  for (std::size_t rank = 0; rank < server_index_.size(); ++rank) {
    ++shared_ranks[{server_index_[rank], host_index_[rank]}];
  }
  std::vector<std::tuple<bool, int, std::size_t, std::size_t>> best_first;
  best_first.reserve(shared_ranks.size());
  for (const auto& [pair, count] : shared_ranks) {
    best_first.emplace_back(!claims(pair.first, hosts_[pair.second]), -count, pair.first,
                            pair.second);
  }
  std::ranges::sort(best_first);

  const std::size_t homeless = hosts_.size();
  home_.assign(table_.servers.size(), homeless);
  owner_.assign(hosts_.size(), std::nullopt);
  for (const bool may_share : {false, true}) {
    for (const auto& [unnamed, minus_count, server, host] : best_first) {
      if (home_[server] != homeless || (owner_[host] && !may_share)) continue;
      home_[server] = host;
      if (!owner_[host]) owner_[host] = server;
    }
  }
  for (const auto& [unnamed, minus_count, server, host] : best_first) {
    if (!owner_[host]) owner_[host] = server;
  }
}

const harness::TableLayout::Server& Comparison::server_of(int rank) const {
  return table_.servers[server_index_[rank]];
}

const HostIdentity* Comparison::host_called(const std::string& name_or_address) const {
  const auto found = std::ranges::find_if(
      hosts_, [&](const HostIdentity& host) { return host.answers_to(name_or_address); });
  return found == hosts_.end() ? nullptr : &*found;
}

Judgement Comparison::is_with_its_server(int rank) const {
  const std::size_t home = home_[server_index_[rank]];
  if (home == host_index_[rank]) return {};
  RankSet at_home;
  for (const int other : server_of(rank).ranks) {
    if (host_index_[other] == home) at_home.add(other);
  }
  return {table_.servers_are_hosts ? Result::wrong : Result::doubtful,
          fmt::format("expected on host {} with {}, observed on host {}{}", hosts_[home].name,
                      at_home.phrase(), host_of(rank).name,
                      table_.servers_are_hosts ? "" : "; a layer-0 instance may span hosts")};
}

Judgement Comparison::is_apart_from_other_servers(int rank) const {
  const std::size_t owner = *owner_[host_index_[rank]];
  if (owner == server_index_[rank]) return {};
  return {Result::wrong, fmt::format(R"(shares host {} with ranks of server "{}")",
                                     host_of(rank).name, table_.servers[owner].id)};
}

// It is true of every host, so it says something only if the table has one server.
Judgement Comparison::judge_loopback(const std::string& name_or_address) const {
  if (table_.servers.size() == 1) return {};
  return {Result::doubtful, name_or_address + " is loopback, so no other server can reach it"};
}

Judgement Comparison::server_id_names_its_host(int rank) const {
  const std::string& id = server_of(rank).id;
  const HostIdentity& host = host_of(rank);
  if (is_loopback(id)) return judge_loopback(id);
  if (host.answers_to(id)) return {};
  if (const HostIdentity* named = host_called(id)) {
    return {Result::wrong,
            fmt::format("expected on host {}, which the id names, observed on host {}", named->name,
                        host.name)};
  }
  // An id is free text, so one that names no host of the job is at most a surprise.
  const auto names_its_host = [&](const harness::TableLayout::Server& server) {
    return !is_loopback(server.id) && host_of(server.ranks.front()).answers_to(server.id);
  };
  const auto address = parse_address(id);
  if ((address && !address->is_unspecified()) ||
      std::ranges::any_of(table_.servers, names_its_host)) {
    return {Result::doubtful,
            fmt::format("the id is neither the name nor an address of host {}, though HCCL takes "
                        "any text",
                        host.name)};
  }
  return {Result::no_claim};
}

Judgement Comparison::host_ip_is_on_its_host(int rank) const {
  const auto& server = server_of(rank);
  const HostIdentity& host = host_of(rank);
  if (server.host_address.empty()) return {Result::no_claim};
  if (is_loopback(server.host_address)) return judge_loopback(server.host_address);
  if (host.answers_to(server.host_address)) return {};
  if (!is_loopback(server.container_address) && host.answers_to(server.container_address))
    return {};
  const HostIdentity* holder = host_called(server.host_address);
  return {Result::wrong,
          fmt::format("expected on the host with address {}, observed on host {}; {} has it",
                      server.host_address, host.name,
                      holder != nullptr ? "host " + holder->name : "no host of the job")};
}

}  // namespace commtest::ranktable
