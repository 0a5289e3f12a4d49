#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "core/ranktable/address.hpp"
#include "core/ranktable/rules.hpp"

namespace commtest::ranktable {
namespace {

void check_names(Findings& findings, const Table& table) {
  const char* id_key = server_id_key(table.layout);
  const Rule loopback{Severity::warning, "loopback",
                      "write the server's own address or name, as the other servers reach it"};
  Unique ids(findings, {Severity::error, "duplicate-server",
                        "give each server an id of its own, or merge entries for one machine"});
  Unique hosts(findings, {Severity::warning, "duplicate-host",
                          "list a machine as one server, even if it runs several containers"});
  for (const Server& server : table.servers) {
    if (!server.id.empty()) ids.add(server.id, server.entry, id_key);
    if (is_loopback(server.id)) {
      findings.add(loopback, server.entry, id_key, "is loopback, in a table of several servers");
    }
    if (table.layout == Layout::v1_1 || server.host_address.empty()) continue;
    hosts.add(server.host_address, server.entry, "host_ip");
    if (is_loopback(server.host_address)) {
      findings.add(loopback, server.entry, "host_ip", "is loopback, in a table of several servers");
    }
  }
}

void check_equal_sizes(const Source& source, const Table& table) {
  const auto severity = severity_on(source.chip, {Chip::c910, Chip::c310p}, Severity::info);
  std::map<std::size_t, int> servers_of_size;
  for (const Server& server : table.servers) {
    if (!server.devices.empty()) ++servers_of_size[server.devices.size()];
  }
  if (!severity || servers_of_size.size() < 2) return;
  const std::size_t usual =
      std::max_element(servers_of_size.rbegin(), servers_of_size.rend(), [](auto left, auto right) {
        return left.second < right.second;
      })->first;
  const Rule rule{*severity, "devices-per-server",
                  "on a 910 or a 310P, give every server equally many devices"};
  for (const Server& server : table.servers) {
    if (server.devices.empty() || server.devices.size() == usual) continue;
    source.fields.findings().add(rule, server.entry, "server_id",
                                 fmt::format("its device count is {}, but that of others is {}",
                                             server.devices.size(), usual));
  }
}

// Only a warning, because it depends on the board.
void check_910_sizes(Findings& findings, const Table& table) {
  for (const Server& server : table.servers) {
    if (server.devices.empty() || std::has_single_bit(server.devices.size())) continue;
    findings.add(
        {Severity::warning, "devices-per-server", "use 1, 2, 4 or 8 devices on each server"},
        server.entry, "server_id",
        fmt::format("has {} devices, which HCCL refuses on 910 boards linked by HCCS",
                    server.devices.size()));
  }
}

}  // namespace

void check_servers(const Source& source, const Table& table) {
  if (table.layout == Layout::v2_0) return;
  if (table.servers.size() > 1) check_names(source.fields.findings(), table);
  if (table.layout == Layout::v1_1) return;
  check_equal_sizes(source, table);
  if (source.chip == Chip::c910) check_910_sizes(source.fields.findings(), table);
}

}  // namespace commtest::ranktable
