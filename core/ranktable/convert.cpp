#include "core/ranktable/convert.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"

namespace commtest::ranktable {
namespace {

// Copies every key but those that a writer makes anew from the model.
void carry(const Json& from, Json& to, std::initializer_list<std::string_view> structural) {
  for (const auto& member : from.get_ref<const Json::object_t&>()) {
    if (std::ranges::find(structural, member.first) == structural.end()) {
      to.emplace(member.first, Json(member.second));
    }
  }
}

void carry_group(const Json& group, Json& to) {
  carry(group, to, {"instance_list", "instance_count", "device_count", "device_num", "server_num"});
}

void carry_instance(const Json& instance, Json& to) {
  carry(instance, to, {"server_id", "rank_id", "devices"});
}

// A table with its structure taken out, each level holding only its other keys. A key of a group or
// an instance goes to the highest level of which it is true.
struct Flat {
  struct Rank {
    const Device* device;
    Json keys = Json::object();
  };
  struct ServerKeys {
    const Server* server;
    Json keys = Json::object();
    std::vector<Rank> ranks;
  };
  Json keys = Json::object();
  std::vector<ServerKeys> hosts;
};

Flat::ServerKeys flatten(const Server& server, Layout layout, bool one_group) {
  Flat::ServerKeys host{&server};
  const Json* instance = server.devices.front().instance.json;
  const bool one_instance =
      layout == Layout::cloud && std::ranges::all_of(server.devices, [&](const Device& device) {
        return device.instance.json == instance;
      });
  if (instance == nullptr) {
    carry(*server.entry.json, host.keys, {server_id_key(layout), "device", "ranks"});
  } else if (one_instance) {
    carry_instance(*instance, host.keys);
  }
  if (layout == Layout::v1_1) host.keys["host_ip"] = server.host_address;
  for (const Device& device : server.devices) {
    Json& keys = host.ranks.emplace_back(Flat::Rank{&device}).keys;
    keys["device_id"] = std::to_string(*device.id);
    const Json& entry = *device.entry.json;
    if (entry.contains(address_key(layout))) keys["device_ip"] = entry[address_key(layout)];
    carry(entry, keys, {"rank_id", address_key(layout)});
    if (instance != nullptr && !one_instance) carry_instance(*device.instance.json, keys);
    if (instance != nullptr && !one_group) carry_group(*device.group, keys);
  }
  return host;
}

Flat flatten(const Json& root, const Table& table) {
  Flat flat;
  const Json* group = table.servers.front().devices.front().group;
  const bool one_group = group != nullptr && root["group_list"].size() == 1;
  carry(root, flat.keys,
        {"version", "server_list", "server_count", "node_list", "group_list", "group_count",
         "deploy_mode", "para_plane_nic_location"});
  if (one_group) carry_group(*group, flat.keys);
  for (const Server& server : table.servers) {
    flat.hosts.push_back(flatten(server, table.layout, one_group));
  }
  return flat;
}

Json numbered(const Flat::Rank& rank) {
  Json entry = rank.keys;
  entry["rank_id"] = std::to_string(*rank.device->rank);
  return entry;
}

Json write_server_list(const Flat& flat, Layout layout) {
  Json root = {{"version", name(layout)}, {"server_count", std::to_string(flat.hosts.size())}};
  carry(flat.keys, root, {});
  Json& servers = root["server_list"];
  for (const Flat::ServerKeys& host : flat.hosts) {
    // A node of a 1.1 table has this key if it was converted from a server.
    Json server = {{"server_id", host.keys.value("server_id", Json(host.server->id))}};
    carry(host.keys, server, {});
    for (const Flat::Rank& rank : host.ranks) server["device"].push_back(numbered(rank));
    servers.push_back(std::move(server));
  }
  return root;
}

Json write_node_list(const Flat& flat) {
  Json root = {{"version", "1.1"}};
  carry(flat.keys, root, {});
  Json& nodes = root["node_list"];
  for (const Flat::ServerKeys& host : flat.hosts) {
    const Server& server = *host.server;
    const std::string& address = server.host_address.empty() ? server.id : server.host_address;
    Json node = {{"node_addr", address}};
    if (server.id != address) node["server_id"] = server.id;
    carry(host.keys, node, {"host_ip"});
    for (const Flat::Rank& rank : host.ranks) {
      Json entry = Json::object();
      carry(numbered(rank), entry, {"device_ip"});
      if (rank.keys.contains("device_ip")) entry["rank_ip"] = rank.keys["device_ip"];
      node["ranks"].push_back(std::move(entry));
    }
    nodes.push_back(std::move(node));
  }
  return root;
}

Json group_instances(const Flat& flat, bool lab) {
  Json instances = Json::array();
  for (const Flat::ServerKeys& host : flat.hosts) {
    for (const Flat::Rank& rank : host.ranks) {
      if (lab || &rank == &host.ranks.front()) {
        instances.push_back({{"server_id", host.server->id}});
        if (lab) instances.back()["rank_id"] = std::to_string(*rank.device->rank);
        carry(host.keys, instances.back(), {});
      }
      Json device = rank.keys;
      device.emplace("device_ip", Json(""));
      instances.back()["devices"].push_back(std::move(device));
    }
  }
  return instances;
}

Json write_group_list(const Flat& flat, std::size_t devices, bool lab) {
  Json instances = group_instances(flat, lab);
  Json group = {{"group_name", flat.keys.value("group_name", Json(""))},
                {lab ? "device_num" : "device_count", std::to_string(devices)},
                {"instance_count", std::to_string(instances.size())}};
  Json root = {{"group_count", "1"}};
  if (lab) {
    group["server_num"] = std::to_string(flat.hosts.size());
    root["deploy_mode"] = "lab";
    root["para_plane_nic_location"] = "device";
  }
  group["instance_list"] = std::move(instances);
  carry(flat.keys, root, {"group_name"});
  root["group_list"].push_back(std::move(group));
  return root;
}

Json write_layout(const Checked& checked, Layout layout) {
  const Flat flat = flatten(*checked.clean, *checked.table);
  if (layout == Layout::v1_1) return write_node_list(flat);
  if (layout == Layout::v1_0 || layout == Layout::v1_2) return write_server_list(flat, layout);
  return write_group_list(flat, checked.table->rank_count(), layout == Layout::lab);
}

bool same_ranks(const Table& left, const Table& right) {
  return std::ranges::equal(placement_of(left).servers, placement_of(right).servers,
                            [](const auto& one, const auto& other) {
                              return one.id == other.id && one.ranks == other.ranks;
                            });
}

}  // namespace

std::string convert(const Checked& checked, std::optional<Layout> to) {
  const Layout from = checked.table->layout;
  if (!to || to == from) return dump_json(*checked.clean, 2) + '\n';

  const auto refusal = [&](std::string_view cause) {
    return UsageError(
        fmt::format("cannot convert this {} table to {}: {}", name(from), name(*to), cause));
  };
  if (from == Layout::v2_0) throw refusal("it names no servers, so they would be invented");
  if (to == Layout::v2_0) throw refusal("its network layers and ports would be invented");
  std::string text = dump_json(write_layout(checked, *to), 2) + '\n';
  const Checked result = check_text(text);
  if (result.refused()) {
    throw refusal("the table does not give what that layout needs; in the result," +
                  list_errors(result));
  }
  if (to == Layout::cloud && !same_ranks(*checked.table, *result.table)) {
    throw refusal("that layout numbers ranks by server id and device id, which would move some");
  }
  return text;
}

}  // namespace commtest::ranktable
