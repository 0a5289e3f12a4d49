#include "core/ranktable/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/ranktable/address.hpp"
#include "core/ranktable/findings.hpp"
#include "core/support/errors.hpp"
#include "core/support/rank_set.hpp"
#include "core/support/text.hpp"

namespace commtest::ranktable {
namespace {

using harness::TableLayout;

// In quotes unless it is one plain word, so that an id cannot pose as a line of the tree.
std::string shown_id(const std::string& id) {
  const bool plain =
      std::ranges::all_of(id, [](char letter) { return letter > ' ' && letter < 127; });
  return plain ? id : printable(excerpt(id));
}

std::string server_lines(const TableLayout::Server& server, std::string_view noun,
                         std::string_view indent) {
  std::string text = fmt::format("{}{} {}", indent, noun, shown_id(server.id));
  if (!server.host_address.empty() && server.host_address != server.id) {
    text += fmt::format(" at {}", shown_id(server.host_address));
  }
  text += fmt::format(": {}\n", RankSet::of(server.ranks).phrase());
  for (std::size_t i = 0; i < server.ranks.size(); ++i) {
    const int device = server.devices[i];
    text += fmt::format("{}  rank {}: {}\n", indent, server.ranks[i],
                        device == kHostRank ? "host CPU" : fmt::format("device {}", device));
  }
  return text;
}

std::vector<std::string> host_names(const TableLayout& table, HostName naming) {
  const bool by_id = naming == HostName::server_id;
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const TableLayout::Server& server : table.servers) {
    const std::string& host = names.emplace_back(by_id ? server.id : server.host_address);
    const auto refusal = [&](std::string_view cause) {
      return UsageError(
          fmt::format("cannot write a host file: server {} {}{}", excerpt(server.id), cause,
                      by_id && !server.host_address.empty() ? "; try --host-ip" : ""));
    };
    if (host.empty()) throw refusal("has no host_ip");
    if (!is_plain_host(host)) throw refusal("is not a plain host name or address");
    if (table.servers.size() > 1 && is_loopback(host)) {
      throw refusal("is loopback, which cannot be one of several hosts");
    }
    if (!seen.insert(lower_case(host)).second) throw refusal("is the same host as another server");
    if (!table.servers_are_hosts &&
        std::set(server.devices.begin(), server.devices.end()).size() < server.devices.size()) {
      throw refusal("repeats device ids, so it is a network of several hosts");
    }
  }
  return names;
}

std::string slot_lines(const TableLayout& table, const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const RankSet ranks = RankSet::of(table.servers[i].ranks);
    if (ranks.ranges().size() > 1) {
      throw UsageError(fmt::format(
          "cannot write a hostfile: it fills one host after another, but server {} has {}; use "
          "--format rankfile",
          excerpt(table.servers[i].id), ranks.phrase()));
    }
    text += fmt::format("{} slots={}\n", names[i], ranks.size());
  }
  return text;
}

}  // namespace

std::string render_tree(const TableLayout& table) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<const TableLayout::Server*>> pods;
  for (const auto& server : table.servers) {
    if (!pods.contains(server.pod)) order.push_back(server.pod);
    pods[server.pod].push_back(&server);
  }
  const std::string_view noun = table.servers_are_hosts ? "server" : "instance";
  std::string text;
  for (const std::string& pod : order) {
    RankSet ranks;
    std::string servers;
    for (const auto* server : pods[pod]) {
      ranks.add(RankSet::of(server->ranks));
      servers += server_lines(*server, noun, pod.empty() ? "" : "  ");
    }
    if (!pod.empty()) text += fmt::format("pod {}: {}\n", shown_id(pod), ranks.phrase());
    text += servers;
  }
  return text;
}

std::string render_hosts(const TableLayout& table, HostFormat format, HostName naming) {
  const std::vector<std::string> names = host_names(table, naming);
  if (format == HostFormat::openmpi) return slot_lines(table, names);

  std::vector<std::string> lines(table.rank_count());
  for (std::size_t i = 0; i < names.size(); ++i) {
    int position = 0;
    for (const int rank : table.servers[i].ranks) {
      lines[rank] = format == HostFormat::slurm
                        ? names[i]
                        : fmt::format("rank {}={} slot={}", rank, names[i], position++);
    }
  }
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace commtest::ranktable
