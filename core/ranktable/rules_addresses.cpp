#include <fmt/format.h>

#include <algorithm>

#include "core/ranktable/address.hpp"
#include "core/ranktable/rules.hpp"

namespace commtest::ranktable {
namespace {

using Holders = std::unordered_map<std::string_view, Holder>;

std::vector<Holder> all_devices(const Table& table) {
  std::vector<Holder> all;
  all.reserve(table.rank_count());
  for (const Server& server : table.servers) {
    for (const Device& device : server.devices) all.push_back({&server, &device});
  }
  return all;
}

// HCCL compares the text. Only IPv6 has several spellings of one address.
Holders check_unique(Findings& findings, const std::vector<Holder>& devices) {
  Holders by_text(devices.size());
  std::unordered_map<std::string, Holder> by_value;
  for (const Holder& holder : devices) {
    for (const std::string& text : holder.device->addresses) {
      const auto report = [&](bool refused, const Holder& first) {
        findings.add({refused ? Severity::error : Severity::warning, "duplicate-address",
                      "write the address of each device's own NIC"},
                     holder.device->entry, "device_ip",
                     "is also that of " + first.device->entry.pointer);
      };
      if (const auto [first, is_new] = by_text.try_emplace(text, holder); !is_new) {
        report(!holder.device->address_ignored && !first->second.device->address_ignored,
               first->second);
      } else if (text.find(':') != std::string::npos && text.find('%') == std::string::npos) {
        const auto same = by_value.try_emplace(parse_address(text)->bytes, holder);
        if (!same.second) report(false, same.first->second);
      }
    }
  }
  return by_text;
}

void check_counts(const Fields& fields, const std::vector<Holder>& devices) {
  const auto count = [](const Device& one) {
    return std::max<std::size_t>(one.addresses.size(), 1);
  };
  const Device* first = nullptr;
  for (const auto& [server, device] : devices) {
    if (device->address_unreadable) continue;
    if (first == nullptr) first = device;
    if (count(*device) == count(*first)) continue;
    fields.refuse("address-count", device->entry, "device_ip",
                  fmt::format("counts as {}, but {} has {}", count(*device), first->entry.pointer,
                              count(*first)),
                  "give every device equally many addresses");
  }
}

// Reports addresses of another family than the first one.
class OneFamily {
 public:
  explicit OneFamily(const Fields& fields) : fields_(fields) {}

  void add(const std::string& address, const Entry& entry, const char* key) {
    const bool v6 = parse_address(address)->v6;
    if (first_ == nullptr) {
      first_ = &entry;
      v6_ = v6;
    }
    if (v6 == v6_) return;
    fields_.refuse("address-family", entry, key,
                   fmt::format("{} has an {} address", first_->pointer, v6_ ? "IPv6" : "IPv4"),
                   "use one address family on all servers");
  }

 private:
  const Fields& fields_;
  const Entry* first_ = nullptr;
  bool v6_ = false;
};

void check_families(const Fields& fields, const Table& table) {
  OneFamily hosts(fields);
  OneFamily devices(fields);
  for (const Server& server : table.servers) {
    if (!server.host_address.empty()) {
      hosts.add(server.host_address, server.entry,
                table.layout == Layout::v1_1 ? "node_addr" : "host_ip");
    }
    for (const Device& device : server.devices) {
      if (device.address_ignored) continue;
      for (const auto& text : device.addresses) {
        devices.add(text, device.entry, address_key(table.layout));
      }
    }
  }
}

bool lacks_address(const Device& device) {
  return device.addresses.empty() && !device.address_unreadable;
}

// Between servers, a device is reached by its address or through its host's NIC.
void check_reachable(const Source& source, const std::vector<Holder>& devices) {
  for (const auto& [server, device] : devices) {
    if (!lacks_address(*device)) continue;
    const bool has_host = !server->host_address.empty();
    const bool older_chip = source.chip == Chip::c910 || source.chip == Chip::c310p;
    if (older_chip && has_host) continue;
    if (source.chip == Chip::a3 && source.layout == Layout::v1_2 &&
        server->pod == devices.front().server->pod) {
      continue;
    }
    const bool refused =
        source.chip == Chip::a2 || (older_chip && !device->entry.json->contains("device_ip"));
    source.fields.findings().add(
        {refused ? Severity::error : Severity::warning, "missing-address",
         "write the address of the device's NIC; an A2 refuses the table without it"},
        device->entry, "device_ip", "no address, in a table of several servers");
  }
}

void check_host_nics(const Fields& fields, const Table& table, const std::vector<Holder>& devices) {
  const auto chooser = std::ranges::find_if(devices, [](const Holder& holder) {
    return holder.device->uses_host_nic ||
           (holder.device->rank == 0 && lacks_address(*holder.device) &&
            !holder.server->host_address.empty());
  });
  if (chooser == devices.end()) return;
  for (const Server& server : table.servers) {
    if (!server.host_address.empty() || server.address_unreadable) continue;
    fields.refuse("missing-address", server.entry, "host_ip",
                  fmt::format("no address, though {} selects the hosts' NICs",
                              chooser->device->entry.pointer),
                  "give every server a host_ip, or use the devices' NICs");
  }
}

// Warnings all: HCCL reads backups only when retry across pods is switched on.
void check_backups(const Fields& strict, const std::vector<Holder>& devices,
                   const Holders& by_address) {
  const Fields fields = strict.refusing_with(Severity::warning);
  const std::string mend = "write the address of the other die of the same package";
  Unique backups(fields.findings(), {Severity::warning, "backup-address", mend});
  for (const auto& [server, device] : devices) {
    for (const std::string& text : device->backup_addresses) {
      backups.add(text, device->entry, "backup_device_ip");
      const auto found = by_address.find(text);
      if (found == by_address.end() || !device->id || !found->second.device->id) continue;
      const Device& other = *found->second.device;
      if (found->second.server != server || (*other.id ^ 1) != *device->id) {
        fields.refuse("backup-address", device->entry, "backup_device_ip",
                      fmt::format("belongs to {}, not to the sibling die", other.entry.pointer),
                      mend);
      } else if (device->backup_port && device->backup_port == other.port) {
        fields.refuse("duplicate-port", device->entry, "backup_device_port",
                      "is the device_port of " + other.entry.pointer,
                      "choose a port that the backup device does not use");
      }
    }
  }
}

}  // namespace

void check_addresses(const Source& source, const Table& table) {
  const Fields& fields = source.fields;
  const bool several_servers = table.servers.size() > 1;
  if (several_servers) check_families(fields, table);
  if (table.layout == Layout::v1_1 || table.layout == Layout::v2_0) return;

  const std::vector<Holder> devices = all_devices(table);
  const Holders by_address = check_unique(fields.findings(), devices);
  if (table.layout == Layout::cloud || table.layout == Layout::lab) return;

  check_counts(fields, devices);
  if (several_servers) check_reachable(source, devices);
  check_host_nics(fields, table, devices);
  check_backups(fields, devices, by_address);
}

}  // namespace commtest::ranktable
