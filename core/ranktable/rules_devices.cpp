#include <fmt/format.h>

#include "core/ranktable/rules.hpp"

namespace commtest::ranktable {
namespace {

using Number = std::optional<std::int64_t> Device::*;

void check_unique_in_server(Findings& findings, const Table& table, Number field, const char* key,
                            const Rule& rule) {
  for (const Server& server : table.servers) {
    if (server.id.empty()) continue;
    std::unordered_map<std::int64_t, const Device*> first;
    for (const Device& device : server.devices) {
      const auto value = device.*field;
      if (!value || *value == kHostRank) continue;
      const auto [holder, is_new] = first.try_emplace(*value, &device);
      if (is_new) continue;
      findings.add(rule, device.entry, key, "is also that of " + holder->second->entry.pointer);
    }
  }
}

// The ids that this chip refuses and the reader, which knows no chip, let through.
std::optional<Range> refused_ids(Layout layout, std::optional<Chip> chip) {
  if (layout == Layout::lab && chip == Chip::c910) return Range{8};
  if (layout != Layout::v1_0 && layout != Layout::v1_2) return std::nullopt;
  if (chip == Chip::c910) return Range{8, 31};
  if (chip == Chip::a2 || chip == Chip::a3) return Range{16, 31};
  return std::nullopt;
}

void check_ids_on_chip(const Source& source, const Table& table) {
  const auto refused = refused_ids(table.layout, source.chip);
  if (!refused) return;
  for (const Server& server : table.servers) {
    for (const Device& device : server.devices) {
      if (!device.id || !refused->holds(*device.id)) continue;
      source.fields.refuse("bad-value", device.entry, "device_id",
                           fmt::format("chip {} has no such device", name(*source.chip)),
                           fmt::format("write the physical id, from 0 to {}", refused->low - 1));
    }
  }
}

}  // namespace

void check_devices(const Source& source, const Table& table) {
  Findings& findings = source.fields.findings();
  if (table.layout == Layout::v2_0) {
    // An instance may span machines, so its device ids may repeat.
    check_unique_in_server(findings, table, &Device::local_id, "local_id",
                           {Severity::warning, "duplicate-device",
                            "give each rank of a layer-0 instance a local_id of its own"});
    return;
  }
  check_ids_on_chip(source, table);
  check_unique_in_server(findings, table, &Device::id, "device_id",
                         {Severity::warning, "duplicate-device",
                          "give each rank of a server its own device, by physical id"});
  check_unique_in_server(
      findings, table, &Device::host_port, "host_port",
      {Severity::warning, "duplicate-port", "give each rank of a server its own host_port"});
}

}  // namespace commtest::ranktable
