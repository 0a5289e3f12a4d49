#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/ranktable/address.hpp"
#include "core/ranktable/readers.hpp"

namespace commtest::ranktable {
namespace {

constexpr std::int64_t kSpareLocalId = 64;

const std::string& text_of(const Entry& entry) { return entry.json->get_ref<const std::string&>(); }

void check_address(const Fields& fields, const Entry& entry, const char* key,
                   const std::string& type, const std::string& text) {
  if (type == "EID") {
    if (text.size() != 32 || text.find_first_not_of("0123456789abcdefABCDEF") != text.npos) {
      fields.refuse("bad-address", entry, key, "is not an EID", "write exactly 32 hex digits");
    }
  } else if (const auto address = parse_address(text);
             !address || address->v6 != (type == "IPV6")) {
    fields.refuse("bad-address", entry, key, fmt::format("is not an {} address", type),
                  "write an address of the kind that addr_type names");
  }
}

// Returns the type, if it is a known one.
std::optional<std::string> read_typed_address(const Fields& fields, const Entry& entry) {
  auto type = fields.choice(entry, "addr_type", Need::required, {"EID", "IPV4", "IPV6"});
  const auto text = fields.text(entry, "addr", Need::required, {0, 256});
  if (type && text) check_address(fields, entry, "addr", *type, *text);
  return type;
}

void read_backups(const Fields& fields, const Entry& entry, const std::string& type) {
  const auto backups = fields.texts(entry, "backup_addr", Need::optional, {0, 16});
  if (type == "EID" && !backups.empty()) {
    fields.refuse("bad-value", entry, "backup_addr", "an EID has no backups", "delete the key");
    return;
  }
  for (const Entry& backup : backups) check_address(fields, backup, "", type, text_of(backup));
}

void read_addresses(const Fields& fields, const std::vector<Entry>& addresses) {
  std::map<std::string_view, const Entry*> users;
  for (const Entry& entry : addresses) {
    if (const auto type = read_typed_address(fields, entry)) read_backups(fields, entry, *type);
    fields.text(entry, "plane_id", Need::optional, {0, 1024});
    for (const Entry& port : fields.texts(entry, "ports", Need::required, {1, 16})) {
      if (!Range{1, 32}.holds(text_of(port).size())) {
        fields.refuse("bad-value", port, "", "is not a port",
                      R"(write 1 to 32 bytes, as in "0/4")");
      }
      const auto [user, is_new] = users.try_emplace(text_of(port), &entry);
      if (is_new) continue;
      const Entry* earlier = std::exchange(user->second, &entry);
      fields.refusing_with(earlier == &entry ? Severity::error : Severity::warning)
          .refuse("duplicate-port", port, "", "is a port of " + earlier->pointer + " already",
                  "list a port once in each layer of a rank");
    }
  }
}

void read_net_type(const Fields& fields, const Entry& level, std::optional<std::int64_t> layer) {
  const auto type =
      fields.choice(level, "net_type", Need::optional,
                    {"TOPO_FILE_DESC", "CLOS", "1DMESH", "2DMESH", "A3_SERVER", "A2_AX_SERVER"});
  if (!layer || (!type && level.json->contains("net_type"))) return;
  if (type == "TOPO_FILE_DESC" || (*layer > 0 && type.value_or("CLOS") == "CLOS")) return;
  fields.findings().add(
      {Severity::warning, "net-type", "write TOPO_FILE_DESC at layer 0, and that or CLOS above it"},
      level, "net_type",
      fmt::format("HCCL's guide has no {} at layer {}", type.value_or("CLOS (the default)"),
                  *layer));
}

class RankReader {
 public:
  explicit RankReader(const Source& source) : root_(source.root), fields_(source.fields) {}

  Table read() {
    table_ = {.layout = Layout::v2_0, .placed = holds_only_objects(root_, "rank_list")};
    fields_.choice(root_, "detour", Need::optional, {"true", "false", ""});
    const auto ranks = fields_.objects(root_, "rank_list", Need::required, {1, 65536});
    if (table_.placed) fields_.count(root_, "rank_count", Need::required, ranks.size(), "ranks");
    for (const Entry& rank : ranks) read_rank(rank);
    check_replaced_id();
    return std::move(table_);
  }

 private:
  struct Instance {
    std::string first_level;
    std::size_t addresses;
  };

  void read_rank(const Entry& entry) {
    Device device{entry};
    device.rank = fields_.number(entry, "rank_id", Need::required);
    device.id = fields_.number(entry, "device_id", Need::required, {0, 64});
    device.local_id = fields_.number(entry, "local_id", Need::required, {0, kSpareLocalId});
    if (device.local_id == kSpareLocalId) read_spare(entry);
    fields_.port(entry, "device_port");
    fields_.port(entry, "host_port");
    if (const auto plane = fields_.object(entry, "control_plane")) {
      read_typed_address(fields_, *plane);
      fields_.number(*plane, "listen_port", Need::required, {1, 65536});
    }
    Server lowest = read_levels(entry);
    const auto [slot, is_new] = server_index_.try_emplace(lowest.id, table_.servers.size());
    if (is_new) table_.servers.push_back(std::move(lowest));
    table_.servers[slot->second].devices.push_back(std::move(device));
  }

  void read_spare(const Entry& entry) {
    const auto replaced = fields_.number(entry, "replaced_local_id", Need::required, {0, 63});
    if (spare_) {
      fields_.refuse("spare-device", entry, "local_id", spare_->pointer + " is the spare already",
                     "use local_id 64 for one rank at most");
    } else {
      spare_ = entry;
      replaced_ = replaced;
    }
  }

  void check_replaced_id() const {
    if (!replaced_ || replaced_ == kSpareLocalId) return;
    for (const Server& server : table_.servers) {
      for (const Device& device : server.devices) {
        if (device.local_id != replaced_) continue;
        fields_.refuse("spare-device", device.entry, "local_id",
                       fmt::format("the spare at {} replaces this device", spare_->pointer),
                       "take the replaced device out, or correct replaced_local_id");
      }
    }
  }

  // Returns the instance of the rank's lowest layer.
  Server read_levels(const Entry& rank) {
    const auto levels = fields_.objects(rank, "level_list", Need::required, {0, 8});
    if (const auto list = rank.json->find("level_list");
        list != rank.json->end() && list->is_array() && list->empty()) {
      fields_.refuse("bad-value", rank, "level_list", "HCCL parses an empty list, and fails later",
                     "list the rank's network layers");
    }
    std::optional<Server> lowest;
    std::optional<std::int64_t> below;
    for (const Entry& level : levels) {
      const auto layer = fields_.number(level, "net_layer", Need::required, {0, 7});
      if (layer && below >= layer) {
        fields_.refuse("layer-order", level, "net_layer", fmt::format("follows layer {}", *below),
                       "list each layer once, in rising order");
      }
      const auto id = fields_.text(level, "net_instance_id", Need::required, {1, 1024});
      if (!lowest || (layer == 0 && below > 0)) lowest = {level, id.value_or("")};
      if (layer) below = layer;
      read_net_type(fields_, level, layer);
      const auto addresses = fields_.objects(level, "rank_addr_list", Need::required, {0, 24});
      read_addresses(fields_, addresses);
      if (layer && id && level.json->contains("rank_addr_list")) {
        check_address_count(level, {*layer, *id}, addresses.size());
      }
    }
    return lowest.value_or(Server{rank});
  }

  void check_address_count(const Entry& level, const std::pair<std::int64_t, std::string>& key,
                           std::size_t addresses) {
    const Instance& first =
        instances_.try_emplace(key, Instance{level.pointer, addresses}).first->second;
    if (first.addresses == addresses) return;
    fields_.refuse(
        "address-count", level, "rank_addr_list",
        fmt::format("{} of the same instance has {}", first.first_level, first.addresses),
        "give the ranks of one network instance equally many addresses");
  }

  const Entry& root_;
  const Fields& fields_;
  Table table_;
  std::unordered_map<std::string, std::size_t> server_index_;
  std::map<std::pair<std::int64_t, std::string>, Instance> instances_;
  std::optional<Entry> spare_;
  std::optional<std::int64_t> replaced_;
};

}  // namespace

Table read_rank_list(const Source& source) { return RankReader(source).read(); }

}  // namespace commtest::ranktable
