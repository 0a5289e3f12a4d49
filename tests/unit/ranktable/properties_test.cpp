#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "core/ranktable/convert.hpp"
#include "core/ranktable/hosts.hpp"
#include "tests/unit/ranktable/tables.hpp"

namespace commtest::ranktable {
namespace {

using report::Severity;

// RC_PARAMS in the environment replaces the seed.
template <class Property>
bool holds(Property property) {
  setenv("RC_PARAMS", "seed=20240607 max_success=60", 0);
  return rc::check(property);
}

int below(std::size_t limit) {
  return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(limit)));
}

template <class T>
void shuffle(std::vector<T>& items) {
  for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
}

struct Seat {
  int rank;
  int server;
  int device;
  auto operator<=>(const Seat&) const = default;
};

// Servers of one size, with ranks in the order that the cloud layout derives. At least two ranks.
struct Cluster {
  int servers = 1 + below(4);
  int each = 2 << below(3);
  int first_device = below(8 - each + 1);
  std::vector<Seat> seats;  // in the order of the file

  Cluster() {
    for (int rank = 0; rank < servers * each; ++rank) {
      seats.push_back({rank, rank / each, first_device + rank % each});
    }
    shuffle(seats);
  }
};

std::string server_id(int server) { return fmt::format("192.0.2.{}", server + 1); }

// A file, written without the product's writers, and where it has each seat.
struct Written {
  Json root = {{"status", "completed"}};
  std::vector<std::string> rank_entries;
  std::vector<std::string> device_entries;
};

std::string append(Json& root, const std::string& list, Json entry) {
  at(root, list).push_back(std::move(entry));
  return fmt::format("{}/{}", list, at(root, list).size() - 1);
}

Json entry_2_0(const Seat& seat, const std::string& address) {
  Json entry = example("two_layers_2")["rank_list"][0];
  entry.update({{"rank_id", seat.rank}, {"device_id", seat.device}, {"local_id", seat.device}});
  at(entry, "/level_list/0/net_instance_id") = server_id(seat.server);
  at(entry, "/level_list/1/rank_addr_list/0/addr") = address;
  return entry;
}

// Returns the pointer of the device.
std::string write_seat(Json& root, const Seat& seat, Layout layout) {
  const std::string id = server_id(seat.server);
  const std::string rank = std::to_string(seat.rank);
  const std::string address = fmt::format("198.51.100.{}", seat.rank + 1);
  Json device = {{"device_id", std::to_string(seat.device)}, {address_key(layout), address}};
  if (layout == Layout::v2_0) return append(root, "/rank_list", entry_2_0(seat, address));
  if (layout == Layout::lab) {
    return append(root, "/group_list/0/instance_list",
                  {{"rank_id", rank}, {"server_id", id}, {"devices", Json::array({device})}}) +
           "/devices/0";
  }
  if (layout == Layout::cloud) {
    Json& instance = root["group_list"][0]["instance_list"][seat.server];
    instance.update({{"pod_name", "pod " + id}, {"server_id", id}});
    return append(root, fmt::format("/group_list/0/instance_list/{}/devices", seat.server), device);
  }
  device["rank_id"] = rank;
  if (layout == Layout::v1_1) {
    root["node_list"][seat.server]["node_addr"] = id;
    return append(root, fmt::format("/node_list/{}/ranks", seat.server), device);
  }
  root["server_list"][seat.server]["server_id"] = id;
  if (layout == Layout::v1_2) {
    device["super_device_id"] = rank;
    Json& pod = root["super_pod_list"][seat.server / 2];
    pod["super_pod_id"] = std::to_string(seat.server / 2);
    pod["server_list"][seat.server % 2]["server_id"] = id;
  }
  return append(root, fmt::format("/server_list/{}/device", seat.server), device);
}

Written write(const Cluster& cluster, Layout layout) {
  Written file;
  for (const Seat& seat : cluster.seats) {
    const std::string& device =
        file.device_entries.emplace_back(write_seat(file.root, seat, layout));
    file.rank_entries.push_back(device.substr(0, device.find("/devices")));
  }
  const std::string ranks = std::to_string(cluster.seats.size());
  const std::string servers = std::to_string(cluster.servers);
  if (layout == Layout::lab) {
    file.root.update({{"deploy_mode", "lab"}, {"para_plane_nic_location", "device"}});
    at(file.root, "/group_list/0")
        .update({{"device_num", ranks}, {"instance_count", ranks}, {"server_num", servers}});
  } else if (layout == Layout::cloud) {
    at(file.root, "/group_list/0").update({{"device_count", ranks}, {"instance_count", servers}});
  } else {
    file.root["version"] = name(layout);
  }
  if (file.root.contains("group_list")) {
    file.root["group_count"] = "1";
    at(file.root, "/group_list/0/group_name") = "";
  }
  if (layout == Layout::v2_0) file.root["rank_count"] = cluster.seats.size();
  file.root["collective_id"] = "job";
  return file;
}

void expect_seats(const Checked& checked, std::vector<Seat> expected) {
  RC_ASSERT(checked.placed());
  std::vector<Seat> seats;
  for (const auto& server : placement_of(*checked.table).servers) {
    for (std::size_t i = 0; i < server.ranks.size(); ++i) {
      seats.push_back({server.ranks[i], server.id.back() - '1', server.devices[i]});
    }
  }
  std::ranges::sort(seats);
  std::ranges::sort(expected);
  RC_ASSERT(seats == expected);
}

Layout one_of(std::vector<Layout> layouts) { return layouts[below(layouts.size())]; }
Layout any_layout() { return static_cast<Layout>(below(6)); }

TEST(Properties, EveryLayoutReadsBackWithNoFinding) {
  EXPECT_TRUE(holds([] {
    const Cluster cluster;
    const Layout layout = any_layout();
    const Checked checked = check_text(write(cluster, layout).root.dump(below(4) - 1));
    RC_ASSERT(messages(checked) == "");
    RC_ASSERT(checked.table->layout == layout);
    expect_seats(checked, cluster.seats);
  }));
}

TEST(Properties, ConversionsKeepRanksAndUnknownKeys) {
  EXPECT_TRUE(holds([] {
    using enum Layout;
    const Cluster cluster;
    Written file = write(cluster, one_of({v1_0, v1_1, v1_2, cloud, lab}));
    at(file.root, file.device_entries[0])["of_device"] = {1, 2};
    at(file.root, file.rank_entries[1])["of_rank"] = nullptr;
    file.root["of_root"] = "kept";
    std::string text = file.root.dump();
    for (int hop = 0; hop < 2; ++hop) {
      const Layout to = one_of({v1_0, v1_1, v1_2, lab});
      text = convert(check_text(text), to);
      const Checked result = check_text(text);
      RC_ASSERT(!result.refused() && result.table->layout == to);
      expect_seats(result, cluster.seats);
      for (const char* word : {"of_device", "of_rank", "of_root", "\"198.51.100.2\""}) {
        RC_ASSERT(text.find(word) != std::string::npos);
      }
    }
  }));
}

TEST(Properties, SwappedTypesAreRefusedAndMended) {
  EXPECT_TRUE(holds([] {
    const Cluster cluster;
    Written file = write(cluster, any_layout());
    const std::string clean = file.root.dump(2) + '\n';
    const std::string pointer = file.device_entries[below(cluster.seats.size())] + "/device_id";
    Json& id = at(file.root, pointer);
    id = id.is_string() ? Json::parse(id.get<std::string>()) : Json(id.dump());
    const Checked checked = check_text(file.root.dump());
    RC_ASSERT(reports(checked, Severity::error, "wrong-type", pointer));
    expect_seats(checked, cluster.seats);
    RC_ASSERT(convert(checked) == clean);
  }));
}

TEST(Properties, ARankIdTwiceOrTooHighIsReported) {
  EXPECT_TRUE(holds([] {
    using enum Layout;
    const Cluster cluster;
    const Layout layout = one_of({v1_0, v1_1, v1_2, v2_0, lab});
    Written file = write(cluster, layout);
    const int size = static_cast<int>(cluster.seats.size());
    const int rank = below(2) == 0 ? cluster.seats[1].rank : size + below(1000);
    at(file.root, file.rank_entries[0])["rank_id"] =
        layout == v2_0 ? Json(rank) : Json(std::to_string(rank));
    const Checked checked = check_text(file.root.dump());
    RC_ASSERT(!checked.placed());
    RC_ASSERT(reports(checked, Severity::error, "rank-ids", file.rank_entries[0] + "/rank_id") ||
              reports(checked, Severity::error, "rank-ids", file.rank_entries[1] + "/rank_id"));
    RC_ASSERT(messages(checked).find(fmt::format("unused: {}\n", cluster.seats[0].rank)) !=
              std::string::npos);
  }));
}

TEST(Properties, SeveralBreachesAreAllReported) {
  struct Breach {
    const char* key;
    Json value;
    Severity severity;
    const char* kind;
  };
  const std::vector<Breach> breaches = {
      {"device_ip", "-.-.-.-", Severity::error, "bad-address"},
      {"device_id", "99", Severity::error, "bad-value"},
      {"device_port", "65536", Severity::error, "bad-value"},
      {"host_port", 4000, Severity::error, "wrong-type"},
      {"rank_id", nullptr, Severity::error, "wrong-type"},
      {"backup_device_ip", "npu1", Severity::warning, "bad-address"},
      {"net_position", "Host", Severity::warning, "bad-value"}};
  EXPECT_TRUE(holds([&] {
    const Cluster cluster;
    Written file = write(cluster, one_of({Layout::v1_0, Layout::v1_2}));
    std::vector<std::pair<const Breach*, std::string>> planted;
    for (const Breach& breach : breaches) {
      if (below(2) == 0) continue;
      planted.emplace_back(&breach,
                           file.device_entries[below(cluster.seats.size())] + '/' + breach.key);
      at(file.root, planted.back().second) = breach.value;
    }
    const Checked checked = check_text(file.root.dump());
    RC_ASSERT(checked.findings.size() == planted.size());
    for (const auto& [breach, pointer] : planted) {
      RC_ASSERT(reports(checked, breach->severity, breach->kind, pointer));
    }
  }));
}

TEST(Properties, ADeletedKeyIsReportedAtItsPlace) {
  EXPECT_TRUE(holds([] {
    const Cluster cluster;
    const Layout layout = one_of({Layout::v1_0, Layout::v1_2, Layout::v2_0, Layout::lab});
    Written file = write(cluster, layout);
    const bool rank = below(2) == 0;
    const std::string entry = (rank ? file.rank_entries : file.device_entries)[0];
    const std::string key = rank ? "rank_id" : "device_id";
    at(file.root, entry).erase(key);
    const Checked checked = check_text(file.root.dump());
    RC_ASSERT(checked.findings.size() == 1U && !checked.placed());
    RC_ASSERT(reports(checked, Severity::error, "missing-key", entry + '/' + key));
  }));
}

TEST(Properties, AGeneratedTableReadsBackAsTheJob) {
  EXPECT_TRUE(holds([] {
    std::vector<HostIdentity> by_rank(1 + below(20));
    std::vector<Seat> seats;
    std::vector<int> taken(4);
    for (HostIdentity& host : by_rank) {
      const int server = below(taken.size());
      host = {.name = fmt::format("n{}", server + 1),
              .addresses = {"127.0.0.1", "172.17.0.1", server_id(server)}};
      seats.push_back({static_cast<int>(seats.size()), server, taken[server]++});
    }
    const Checked checked = check_text(generate_table(distinct_hosts(by_rank)));
    RC_ASSERT(!checked.refused());
    expect_seats(checked, seats);
  }));
}

}  // namespace
}  // namespace commtest::ranktable
