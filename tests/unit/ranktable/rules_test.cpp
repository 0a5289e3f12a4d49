#include <gtest/gtest.h>

#include <sstream>

#include "tests/unit/ranktable/tables.hpp"

namespace commtest::ranktable {
namespace {

using enum report::Severity;

// An example with a few edits, and what must be said of it. An edit is "POINTER=JSON", or "POINTER"
// to delete; the finding is at the last edit unless `where` is given.
struct Breach {
  const char* table;
  std::string edits;  // with spaces between them
  report::Severity severity;
  const char* kind;
  std::optional<Chip> chip;
  std::string where;
};

std::string expanded(std::string text) {
  const std::pair<std::string_view, std::string_view> shorthands[] = {
      {"$S", "/server_list/"},    {"$D", "/device/"},
      {"$P", "/super_pod_list/"}, {"$N", "/node_list/"},
      {"$R", "/rank_list/"},      {"$L", "/level_list/"},
      {"$A", "/rank_addr_list/"}, {"$I", "/group_list/0/instance_list/"},
      {"$G", "/group_list/0"},    {"'", "\""}};
  for (const auto& [from, to] : shorthands) {
    for (auto place = text.find(from); place != text.npos; place = text.find(from)) {
      text.replace(place, from.size(), to);
    }
  }
  return text;
}

// Returns the pointer of the last edit.
std::string edit(Json& table, const std::string& edits) {
  std::istringstream words(expanded(edits));
  std::string pointer;
  for (std::string word; words >> word;) {
    pointer = word.substr(0, word.find('='));
    if (pointer == word) {
      table = table.patch(Json::array({{{"op", "remove"}, {"path", pointer}}}));
    } else {
      at(table, pointer) = Json::parse(word.substr(pointer.size() + 1));
    }
  }
  return pointer;
}

constexpr const char* kOne = "one_server_4";
constexpr const char* kTwo = "two_servers_8";
constexpr const char* kPods = "two_pods_8";
constexpr const char* kNodes = "host_ranks_3";
constexpr const char* kLayers = "two_layers_2";
constexpr const char* kCloud = "group_cloud_4";
constexpr const char* kLab = "group_lab_2";

const std::vector<Breach> kBreaches = {
    {kOne, "/status", error, "missing-key"},
    {kOne, "/status='initializing'", error, "status"},
    {kOne, "/version", error, "version"},
    {kOne, "/version=1.0", error, "version"},
    {kOne, "/version='2.0'", error, "version"},
    {kOne, "/version='1.0'", error, "wrong-chip", Chip::a5},
    {kOne, "/server_count='2'", error, "count-mismatch"},
    {kOne, "/server_list=[]", error, "bad-value"},
    {kOne, "/server_list={}", error, "wrong-type"},
    {kOne, "/super_pod_list=[]", warning, "ignored"},
    {kOne, "$S0/server_id=''", error, "bad-value"},
    {kOne, "$S0/server_id='" + std::string(65, 'x') + "'", error, "bad-value"},
    {kOne, "$S0/host_ip=''", error, "bad-address"},
    {kOne, "$S0/host_ip $S0/Host_IP='10.0.0.1'", warning, "ignored"},
    {kOne, "$S0/device=[]", error, "bad-value"},
    {kOne, "$S0$D1=7", error, "wrong-type"},
    {kOne, "$S0$D1/rank_id='-1'", error, "bad-value"},
    {kOne, "$S0$D1/rank_id='abc'", error, "bad-value"},
    {kOne, "$S0$D1/rank_id='4294967296'", error, "bad-value"},
    {kOne, "$S0$D1/rank_id='4294967295'", error, "rank-ids"},
    {kOne, "$S0$D1/rank_id='1.9'", warning, "partial-number"},
    {kOne, "$S0$D1/device_id='32'", error, "bad-value"},
    {kOne, "$S0$D1/device_id='8'", error, "bad-value", Chip::c910},
    {kOne, "$S0$D1/device_id='16'", error, "bad-value", Chip::a3},
    {kOne, "$S0$D1/device_id='0'", warning, "duplicate-device"},
    {kOne, "$S0$D1/device_ip='0.0.0.0'", error, "bad-address"},
    {kOne, "$S0$D1/device_ip='10.0.0.1/24'", error, "bad-address"},
    {kOne, "$S0$D1/device_ip='10.0.0.1,'", error, "bad-address"},
    {kOne, "$S0$D1/device_ip='10.0.0.1,10.0.0.2'", error, "address-count"},
    {kOne, "$S0$D0/device_ip='fd00::1' $S0$D1/device_ip='fd00:0::1'", warning, "duplicate-address"},
    {kOne, "$S0$D1/device_port='0'", error, "bad-value"},
    {kOne, "$S0$D1/host_port='80'", warning, "reserved-port"},
    {kOne, "$S0$D0/host_port='2000' $S0$D1/host_port='2000'", warning, "duplicate-port"},
    {kOne, "$S0$D1/device_port='2000' $S0$D1/device_vnic_port='65536'", error, "bad-value"},
    {kOne, "$S0$D1/net_protocol='RDMA'", warning, "bad-value"},
    {kOne, "$S0$D1/backup_device_ip='198.51.100.3'", warning, "backup-address"},
    {kOne,
     "$S0$D0/device_port='2000' $S0$D1/backup_device_ip='198.51.100.1' "
     "$S0$D1/backup_device_port='2000'",
     warning, "duplicate-port"},
    {kOne, "$S0$D3", warning, "devices-per-server", Chip::c910, "$S0/server_id"},

    {kTwo, "$S1/server_id='node1'", error, "duplicate-server"},
    {kTwo, "$S1/server_id='127.0.1.1'", warning, "loopback"},
    {kTwo, "$S1/host_ip='192.0.2.1'", warning, "duplicate-host"},
    {kTwo, "$S1/host_ip='fd00::1'", error, "address-family"},
    {kTwo, "$S1$D0/device_ip='fd00::1'", error, "address-family"},
    {kTwo, "$S1$D0/device_ip=''", error, "missing-address", Chip::a2},
    {kTwo, "$S1$D0/device_ip", warning, "missing-address"},
    {kTwo, "$S1/host_ip $S1$D0/device_ip", error, "missing-address", Chip::c910},
    {kTwo, "$S0$D0/device_ip $S1/host_ip", error, "missing-address"},
    {kTwo, "$S0$D2/net_position='host' $S1/host_ip", error, "missing-address"},
    {kTwo, "$S1$D3", error, "devices-per-server", Chip::c310p, "$S1/server_id"},
    {kTwo, "$S1$D0/rank_id='3' $S0$D3/rank_id='4'", warning, "interleaved-ranks"},

    {kPods, "$S0$D0/super_device_id=''", error, "bad-value"},
    {kPods, "$S0$D0/super_device_id", error, "missing-key", Chip::a3},
    {kPods, "$S1$D0/super_device_id='0'", error, "duplicate-super-device", Chip::a3},
    {kPods, "$S1$D0/super_device_id='0'", warning, "duplicate-super-device"},
    {kPods, "/super_pod_list=[]", error, "bad-value", Chip::a3},
    {kPods, "$P1/super_pod_id='east'", error, "duplicate-pod", Chip::a3},
    {kPods, "$P1$S0/server_id='node9'", error, "pod-membership", Chip::a3},
    {kPods, "$P1$S0", error, "pod-membership", Chip::a3, "$S2/server_id"},
    {kPods, "$P1$S2/server_id='node1'", warning, "pod-membership"},
    {kPods,
     "$P0$S1/server_id='node3' $P1$S0/server_id='node2'",
     warning,
     "interleaved-pods",
     {},
     "$S2$D0/rank_id"},

    {kNodes, "/collective_id", error, "missing-key"},
    {kNodes, "/mode='udp'", error, "bad-value"},
    {kNodes, "/heterog_sub_version='1.3'", error, "bad-value"},
    {kNodes, "/heterog_sub_version='1.2'", error, "missing-key", {}, "$N0/ranks/0/bind_device_id"},
    {kNodes, "$N1/node_addr='node2'", error, "bad-address"},
    {kNodes, "$N1/node_addr='192.0.2.1'", error, "duplicate-server"},
    {kNodes, "$N1/node_addr='fd00::1'", error, "address-family"},
    {kNodes, "$N1/ranks/0/rank_ip='x'", error, "bad-address"},

    {kLayers, "/version='2.0'", error, "wrong-chip", Chip::a2},
    {kLayers, "/rank_count='2'", error, "wrong-type"},
    {kLayers, "/rank_count=3", error, "count-mismatch"},
    {kLayers, "/detour=true", error, "wrong-type"},
    {kLayers, "$R1/local_id=65", error, "bad-value"},
    {kLayers, "$R1/local_id=0", warning, "duplicate-device"},
    {kLayers, "$R1/local_id=64", error, "missing-key", {}, "$R1/replaced_local_id"},
    {kLayers, "$R0/local_id=64 $R1/local_id=64", error, "spare-device"},
    {kLayers, "$R0/local_id=64 $R0/replaced_local_id=1 $R1/local_id=1", error, "spare-device"},
    {kLayers, "$R1/level_list=[]", error, "bad-value"},
    {kLayers, "$R1/control_plane/listen_port=65537", error, "bad-value"},
    {kLayers, "$R1$L1/net_layer=0", error, "layer-order"},
    {kLayers, "$R1$L1/net_layer=8", error, "bad-value"},
    {kLayers, "$R1$L1/net_instance_id=''", error, "bad-value"},
    {kLayers, "$R1$L1/net_type='clos'", error, "bad-value"},
    {kLayers, "$R1$L0/net_type='CLOS'", warning, "net-type"},
    {kLayers, "$R1$L1/rank_addr_list=[]", error, "address-count"},
    {kLayers, "$R1$L1$A0/addr_type='IPv4'", error, "bad-value"},
    {kLayers, "$R1$L1$A0/addr='fd00::1'", error, "bad-address"},
    {kLayers, "$R1$L0$A0/addr='c0ffee'", error, "bad-address"},
    {kLayers, "$R1$L0$A0/ports=[]", error, "bad-value"},
    {kLayers, "$R1$L0$A0/ports/1=''", error, "bad-value"},
    {kLayers, "$R1$L0$A0/ports/1='0/1'", error, "duplicate-port"},
    {kLayers, "$R1$L0$A0/backup_addr=['10.0.0.1']", error, "bad-value"},
    {kLayers, "$R1$L1$A0/backup_addr/0='fd00::1'", error, "bad-address"},

    {kCloud, "/version='1.0'", error, "version"},
    {kCloud, "/group_count='2'", error, "count-mismatch"},
    {kCloud, "$G/group_name", error, "missing-key"},
    {kCloud, "$G/instance_count='1'", error, "count-mismatch"},
    {kCloud, "$G/device_count='8'", error, "count-mismatch"},
    {kCloud, "$I1/pod_name='train-0'", error, "duplicate-name"},
    {kCloud, "$I1/devices/0/device_id='8'", error, "bad-value"},
    {kCloud, "$I1/devices/0/device_ip", error, "missing-key"},
    {kCloud, "$I1/devices/0/device_ip='198.51.100.1'", error, "duplicate-address"},

    {kLab, "/para_plane_nic_location='host'", error, "bad-value"},
    {kLab, "$G/device_num='3'", error, "count-mismatch"},
    {kLab, "$G/server_num='0'", error, "bad-value"},
    {kLab, "$G/server_num='3'", error, "devices-per-server", Chip::a2},
    {kLab, "$I1/rank_id='0'", error, "rank-ids"},
    {kLab, "$I1/devices/0/device_id='8'", error, "bad-value", Chip::c910},
    {kLab, "$I1/devices/1/device_id='2'", error, "bad-value", {}, "$I1/devices"},
};

TEST(Rules, EachBreachIsReportedAtItsPlace) {
  for (const Breach& breach : kBreaches) {
    Json table = example(breach.table);
    const std::string last = edit(table, breach.edits);
    const Checked checked = check_text(table.dump(), breach.chip);
    EXPECT_TRUE(reports(checked, breach.severity, breach.kind,
                        breach.where.empty() ? last : expanded(breach.where)))
        << breach.edits << '\n'
        << messages(checked);
    EXPECT_EQ(checked.refused(), breach.severity == error) << breach.edits << messages(checked);
  }
}

TEST(Rules, LegalOdditiesAreNotBlamed) {
  const std::vector<std::tuple<const char*, std::string, std::optional<Chip>>> oddities = {
      {kOne, "/server_count /comment={'any':[1]} $S0/host_nic_ip='reserve'", {}},
      {kOne, "$S0$D1/rank_id='+01' $S0$D1/device_id='31'", {}},
      {kOne, "$S0$D1/device_ip='' $S0$D2/device_ip $S0$D3/device_ip='fe80::1%eth0'", Chip::a2},
      {kOne, "$S0/host_ip='0.0.0.0' $S0$D0/device_vnic_port='unread'", {}},
      {kOne, "$S0$D0/super_device_id='unread' $S0$D0/backup_device_ip='198.51.100.2'", {}},
      {kTwo, "$S0/host_ip='fd00::1' $S1/host_ip='fd00::2'", {}},
      {kTwo, "$S1$D3", Chip::a2},
      {kTwo, "$S1$D0/device_ip", Chip::c910},
      {kPods, "", Chip::a3},
      {kNodes, "$N0/ranks/0/device_id $N1/ranks/0/rank_ip=''", Chip::c310p},
      {kLayers, "/status $R0$L1/net_layer=3 $R1/device_id=0 $R1$L1/net_type", Chip::a5},
      {kCloud,
       "$I1/server_id='192.0.2.1' $I1/devices/0/device_id='2' $I1/devices/1/device_id='3'",
       {}},
      {kLab, "$I1/devices/0/device_id='40' $I1/devices/0/device_ip=''", Chip::a2},
  };
  for (const auto& [name, edits, chip] : oddities) {
    Json table = example(name);
    edit(table, edits);
    EXPECT_EQ(messages(check_text(table.dump(), chip)), "") << edits;
  }
}

TEST(Rules, OneMistakeGivesOneFinding) {
  for (const char* edits : {"$S1/device", "$S0$D1/rank_id='x'", "$S0$D0/device_ip='x'", "$S0=null",
                            "$S0/host_ip='x' $S0$D0/net_position='host'"}) {
    Json table = example(kTwo);
    edit(table, edits);
    const Checked checked = check_text(table.dump());
    EXPECT_EQ(checked.findings.size(), 1) << edits << messages(checked);
  }
}

TEST(Rules, RepeatsAreGrouped) {
  Json table = example(kTwo);
  for (Json& server : table["server_list"]) {
    for (Json& device : server["device"]) device["device_ip"] = "-.-.-.-";
  }
  const Checked checked = check_text(table.dump());
  ASSERT_EQ(checked.findings.size(), 1);
  const Json& finding = checked.findings[0].extra;
  EXPECT_EQ(finding["count"], 8);
  EXPECT_EQ(finding["value"], "-.-.-.-");
  EXPECT_EQ(finding["places"][7]["pointer"], "/server_list/1/device/3/device_ip");
}

}  // namespace
}  // namespace commtest::ranktable
