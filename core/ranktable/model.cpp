#include "core/ranktable/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/support/errors.hpp"

namespace commtest::ranktable {
namespace {

constexpr std::array<std::string_view, 6> kLayoutNames = {"1.0", "1.1",   "1.2",
                                                          "2.0", "cloud", "lab"};

harness::TableLayout::Server placement_of(const Server& server) {
  std::vector<std::tuple<std::int64_t, int, int>> positions;
  positions.reserve(server.devices.size());
  for (const Device& device : server.devices) {
    positions.emplace_back(device.local_id.value_or(*device.id), *device.rank, *device.id);
  }
  std::ranges::sort(positions);
  harness::TableLayout::Server placed{.id = server.id,
                                      .host_address = server.host_address,
                                      .pod = server.pod,
                                      .container_address = server.container_address};
  for (const auto& [position, rank, id] : positions) {
    placed.ranks.push_back(rank);
    placed.devices.push_back(id);
  }
  return placed;
}

}  // namespace

std::string_view name(Layout layout) { return kLayoutNames.at(static_cast<int>(layout)); }

Layout parse_layout(std::string_view text) {
  const auto* found = std::ranges::find(kLayoutNames, text);
  if (found == kLayoutNames.end()) {
    throw UsageError(fmt::format(
        "unknown layout \"{}\"; the choices are 1.0, 1.1, 1.2, 2.0, cloud and lab", text));
  }
  return static_cast<Layout>(found - kLayoutNames.begin());
}

std::size_t Table::rank_count() const {
  std::size_t count = 0;
  for (const Server& server : servers) count += server.devices.size();
  return count;
}

const char* server_id_key(Layout layout) {
  if (layout == Layout::v2_0) return "net_instance_id";
  return layout == Layout::v1_1 ? "node_addr" : "server_id";
}

const char* address_key(Layout layout) { return layout == Layout::v1_1 ? "rank_ip" : "device_ip"; }

harness::TableLayout placement_of(const Table& table) {
  harness::TableLayout layout{.servers_are_hosts = table.layout != Layout::v2_0};
  for (const Server& server : table.servers) layout.servers.push_back(placement_of(server));
  std::ranges::sort(layout.servers, {},
                    [](const auto& server) { return std::ranges::min(server.ranks); });
  return layout;
}

}  // namespace commtest::ranktable
