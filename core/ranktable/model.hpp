#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/harness/settings.hpp"
#include "core/support/json_fwd.hpp"

// One model for every layout of HCCL rank table. docs/rank-tables.md describes the layouts.
namespace commtest::ranktable {

enum class Layout { v1_0, v1_1, v1_2, v2_0, cloud, lab };

std::string_view name(Layout layout);  // "1.0" or "cloud"
Layout parse_layout(std::string_view text);

// An object in the file.
struct Entry {
  Json* json = nullptr;
  std::string pointer;
};

constexpr std::int64_t kHostRank = -1;  // the device id of a rank on the host's CPU

// A field is empty if the file lacks it or if it could not be read.
struct Device {
  Entry entry;
  Entry instance;  // the entries around it, in the group_list layouts
  const Json* group = nullptr;

  std::optional<std::int64_t> rank;
  std::optional<std::int64_t> id;
  std::optional<std::int64_t> local_id;
  std::optional<std::int64_t> super_id;
  std::optional<std::int64_t> port;
  std::optional<std::int64_t> host_port;
  std::optional<std::int64_t> backup_port;
  std::vector<std::string> addresses;
  std::vector<std::string> backup_addresses;
  bool address_unreadable = false;
  bool address_ignored = false;  // HCCL does not read it
  bool uses_host_nic = false;

  // Where its rank id is written.
  const Entry& rank_entry() const { return instance.json != nullptr ? instance : entry; }
};

// In the 2.0 layout, which has no servers, this is a network instance of the lowest layer.
struct Server {
  Entry entry;
  std::string id;
  std::string host_address;
  std::string container_address;
  std::string pod;
  bool address_unreadable = false;
  std::vector<Device> devices;
};

struct Table {
  Layout layout = Layout::v1_0;
  std::vector<Server> servers;
  bool placed = true;  // ranks are 0..N-1, and each has a server and a device

  std::size_t rank_count() const;
};

// The key that holds a server's id, and the one that holds a device's addresses.
const char* server_id_key(Layout layout);
const char* address_key(Layout layout);

// The table must be `placed`. Servers come in the order of their lowest ranks.
harness::TableLayout placement_of(const Table& table);

}  // namespace commtest::ranktable
