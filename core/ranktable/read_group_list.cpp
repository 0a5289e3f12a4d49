#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "core/ranktable/readers.hpp"

namespace commtest::ranktable {
namespace {

constexpr Range kNameBytes{0, 127};

class GroupReader {
 public:
  explicit GroupReader(const Source& source)
      : source_(source),
        fields_(source.fields),
        lab_(source.layout == Layout::lab),
        group_names_(fields_.findings(),
                     {Severity::error, "duplicate-name", "give each group a name of its own"}),
        pod_names_(fields_.findings(),
                   {Severity::error, "duplicate-name", "give each instance its own pod_name"}) {}

  Table read() {
    const Entry& root = source_.root;
    table_ = {.layout = source_.layout, .placed = holds_only_objects(root, "group_list")};
    if (lab_) fields_.choice(root, "para_plane_nic_location", Need::required, {"device"});
    const auto groups = fields_.objects(root, "group_list", Need::required, kNotEmpty);
    if (table_.placed) fields_.count(root, "group_count", Need::required, groups.size(), "groups");
    for (const Entry& group : groups) read_group(group);
    if (!lab_) derive_ranks();
    return std::move(table_);
  }

 private:
  void read_group(const Entry& group) {
    if (const auto name = fields_.text(group, "group_name", Need::required, kNameBytes)) {
      group_names_.add(*name, group, "group_name");
    }
    const auto instances = fields_.objects(group, "instance_list", Need::required, kNotEmpty);
    bool whole = holds_only_objects(group, "instance_list");
    if (whole)
      fields_.count(group, "instance_count", Need::required, instances.size(), "instances");
    std::size_t devices = 0;
    std::unordered_set<std::string> servers;
    for (const Entry& instance : instances) {
      Server& server = server_of(instance);
      servers.insert(server.id);
      whole &= holds_only_objects(instance, "devices");
      devices += read_instance(group, instance, lab_ || instances.size() > 1, server);
    }
    table_.placed &= whole;
    if (!whole) return;
    fields_.count(group, lab_ ? "device_num" : "device_count", Need::required, devices, "devices");
    if (lab_) check_server_num(group, devices, servers.size());
  }

  Server& server_of(const Entry& instance) {
    const std::string id =
        fields_.text(instance, "server_id", Need::required, kServerIdBytes).value_or("");
    const auto [slot, is_new] = server_index_.try_emplace(id, table_.servers.size());
    if (is_new) table_.servers.push_back({instance, id});
    return table_.servers[slot->second];
  }

  // Returns the number of its devices.
  std::size_t read_instance(const Entry& group, const Entry& instance, bool hccl_reads_address,
                            Server& server) {
    std::optional<std::int64_t> rank;
    if (lab_) {
      rank = fields_.number(instance, "rank_id", Need::required);
    } else if (const auto name = fields_.text(instance, "pod_name", Need::required, kNameBytes)) {
      pod_names_.add(*name, instance, "pod_name");
    }
    const auto entries =
        fields_.objects(instance, "devices", Need::required, lab_ ? Range{1, 1} : kNotEmpty);
    for (const Entry& entry : entries) {
      Device device{.entry = entry, .instance = instance, .group = group.json, .rank = rank};
      rank.reset();
      device.id = fields_.number(entry, "device_id", Need::required,
                                 {0, lab_ ? std::numeric_limits<std::int32_t>::max() : 7});
      device.address_ignored = !hccl_reads_address;
      const auto addresses = hccl_reads_address
                                 ? fields_.addresses(entry, "device_ip", Need::required)
                                 : fields_.refusing_with(Severity::warning)
                                       .addresses(entry, "device_ip", Need::optional);
      device.address_unreadable = !addresses;
      if (addresses) device.addresses = *addresses;
      server.devices.push_back(std::move(device));
    }
    return entries.size();
  }

  void check_server_num(const Entry& group, std::size_t devices, std::size_t servers) const {
    const auto stated = fields_.number(group, "server_num", Need::required, kNotEmpty);
    if (!stated || *stated == 0) return;
    if (*stated != static_cast<std::int64_t>(servers)) {
      fields_.refusing_with(Severity::warning)
          .count(group, "server_num", Need::required, servers, "servers");
    }
    const std::size_t each = devices / *stated;
    const auto severity =
        severity_on(source_.chip, {Chip::c910, Chip::a2, Chip::a3}, Severity::warning);
    if (severity && (!std::has_single_bit(each) || each > 16)) {
      fields_.findings().add(
          {*severity, "devices-per-server", "use 1, 2, 4, 8 or 16 devices on each server"}, group,
          "server_num", fmt::format("makes {} devices per server, which only a 310P takes", each));
    }
  }

  // By server id as text, then by device id.
  void derive_ranks() {
    std::ranges::stable_sort(table_.servers, {}, &Server::id);
    std::int64_t next = 0;
    for (Server& server : table_.servers) {
      std::ranges::stable_sort(server.devices, {}, &Device::id);
      for (Device& device : server.devices) device.rank = next++;
    }
  }

  const Source& source_;
  const Fields& fields_;
  bool lab_;
  Unique group_names_;
  Unique pod_names_;
  Table table_;
  std::unordered_map<std::string, std::size_t> server_index_;
};

}  // namespace

Table read_group_list(const Source& source) { return GroupReader(source).read(); }

}  // namespace commtest::ranktable
