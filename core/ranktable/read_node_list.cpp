#include "core/ranktable/readers.hpp"

namespace commtest::ranktable {
namespace {

// `detail` is whether the sub-version makes the optional fields required.
Device read_rank(const Fields& fields, const Entry& entry, Need detail) {
  Device device{entry};
  device.rank = fields.number(entry, "rank_id", Need::required);
  device.id = fields.number(entry, "device_id", detail,
                            {kHostRank, std::numeric_limits<std::int32_t>::max()});
  if (!entry.json->contains("device_id")) device.id = kHostRank;
  fields.number(entry, "port", detail);
  if (!fields.text(entry, "rank_ip", detail).value_or("").empty()) {
    const auto address = fields.address(entry, "rank_ip", detail);
    if (address) device.addresses = {*address};
  }
  if (detail == Need::required) {
    fields.number(entry, "sdid", Need::required);
    if (device.id == kHostRank) {
      fields.number(entry, "bind_device_id", Need::required, {kHostRank});
    }
  }
  return device;
}

}  // namespace

Table read_node_list(const Source& source) {
  const Fields& fields = source.fields;
  const Entry& root = source.root;
  fields.text(root, "collective_id", Need::required, {0, 127});
  fields.choice(root, "mode", Need::optional, {"tcp", "rdma"});
  const Need detail = fields.choice(root, "heterog_sub_version", Need::optional, {"1.2"})
                          ? Need::required
                          : Need::optional;
  Table table{.layout = Layout::v1_1, .placed = holds_only_objects(root, "node_list")};
  for (const Entry& entry : fields.objects(root, "node_list", Need::required, kNotEmpty)) {
    table.placed &= holds_only_objects(entry, "ranks");
    Server& server = table.servers.emplace_back(Server{entry});
    server.host_address = fields.address(entry, "node_addr", Need::required).value_or("");
    server.id = server.host_address;
    for (const Entry& rank : fields.objects(entry, "ranks", Need::required, kNotEmpty)) {
      server.devices.push_back(read_rank(fields, rank, detail));
    }
  }
  return table;
}

}  // namespace commtest::ranktable
