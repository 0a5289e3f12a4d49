#include "core/ranktable/address.hpp"
#include "core/ranktable/readers.hpp"

namespace commtest::ranktable {
namespace {

constexpr Range kDeviceIds{0, 31};  // on the largest chip; the others are in rules_devices.cpp

// HCCL reads these only on an A3 with retry across pods switched on, which no file shows.
void read_backup(const Fields& strict, Device& device) {
  const Fields fields = strict.refusing_with(Severity::warning);
  auto addresses = fields.addresses(device.entry, "backup_device_ip", Need::optional);
  if (!addresses || addresses->empty()) return;
  device.backup_addresses = std::move(*addresses);
  device.backup_port = fields.port(device.entry, "backup_device_port");
}

void read_transport(const Fields& fields, Device& device) {
  const auto word = [&](const char* key, std::string_view one, std::string_view other) {
    auto text = fields.text(device.entry, key, Need::optional);
    if (text && !text->empty() && text != one && text != other) {
      fields.refusing_with(Severity::warning)
          .choice(device.entry, key, Need::optional, {one, other});
    }
    return text;
  };
  device.uses_host_nic = word("net_position", "host", "device") == "host";
  word("net_protocol", "rdma", "tcp");
}

Device read_device(const Source& source, Entry place) {
  const Fields& fields = source.fields;
  Device device{std::move(place)};
  const Entry& entry = device.entry;
  device.rank = fields.number(entry, "rank_id", Need::required);
  device.id = fields.number(entry, "device_id", Need::required, kDeviceIds);
  auto addresses = fields.addresses(entry, "device_ip", Need::optional);
  device.address_unreadable = !addresses;
  if (addresses) device.addresses = std::move(*addresses);
  device.port = fields.port(entry, "device_port");
  device.host_port = fields.port(entry, "host_port");
  if (device.port) fields.port(entry, "device_vnic_port");
  if (source.layout == Layout::v1_2) {
    device.super_id = fields.number(entry, "super_device_id", Need::optional);
  }
  read_backup(fields, device);
  read_transport(fields, device);
  return device;
}

Server read_server(const Source& source, Entry place) {
  const Fields& fields = source.fields;
  Server server{std::move(place)};
  const Entry& entry = server.entry;
  server.id = fields.text(entry, "server_id", Need::required, kServerIdBytes).value_or("");
  const auto host = fields.address(entry, "host_ip", Need::optional);
  if (host && !parse_address(*host)->is_unspecified()) server.host_address = *host;
  server.address_unreadable = !host && entry.json->contains("host_ip");
  // HCCL ignores this key, so nothing is wrong with any value.
  if (const auto container = entry.json->find("container_ip");
      container != entry.json->end() && container->is_string()) {
    server.container_address = *container;
  }
  std::vector<Entry> devices = fields.objects(entry, "device", Need::required, kNotEmpty);
  server.devices.reserve(devices.size());
  for (Entry& device : devices) server.devices.push_back(read_device(source, std::move(device)));
  return server;
}

}  // namespace

Table read_server_list(const Source& source) {
  const Fields& fields = source.fields;
  Table table{.layout = source.layout, .placed = holds_only_objects(source.root, "server_list")};
  for (Entry& entry : fields.objects(source.root, "server_list", Need::required, kNotEmpty)) {
    table.placed &= holds_only_objects(entry, "device");
    table.servers.push_back(read_server(source, std::move(entry)));
  }
  if (holds_only_objects(source.root, "server_list")) {
    fields.count(source.root, "server_count", Need::optional, table.servers.size(), "servers");
  }
  if (source.layout == Layout::v1_2) {
    read_pods(source, table);
  } else if (source.root.json->contains("super_pod_list")) {
    fields.findings().add({Severity::warning, "ignored", R"(set "version" to "1.2")"}, source.root,
                          "super_pod_list", "HCCL reads no pods from a 1.0 table");
  }
  return table;
}

}  // namespace commtest::ranktable
