#include "core/ranktable/comparison.hpp"

#include <gtest/gtest.h>

#include "core/ranktable/address.hpp"

namespace commtest::ranktable {
namespace {

using Servers = std::vector<harness::TableLayout::Server>;
using Question = Judgement (Comparison::*)(int) const;

constexpr Question kTogether = &Comparison::is_with_its_server;
constexpr Question kApart = &Comparison::is_apart_from_other_servers;
constexpr Question kId = &Comparison::server_id_names_its_host;
constexpr Question kHostIp = &Comparison::host_ip_is_on_its_host;

// `job` has the digit of each rank's host. The answer has a mark for each rank: it holds (.), is
// doubtful (?), is wrong (X), or the table makes no claim (-).
std::string ask(Question question, Servers servers, std::string_view job, bool are_hosts = true) {
  std::vector<HostIdentity> by_rank;
  for (const char digit : job) {
    by_rank.push_back({.name = std::string("n") + digit + ".example",
                       .addresses = {"127.0.0.1", std::string("192.0.2.") + digit,
                                     std::string("fd00::") + digit}});
  }
  const Comparison comparison({.servers = std::move(servers), .servers_are_hosts = are_hosts},
                              distinct_hosts(by_rank));
  std::string marks;
  for (int rank = 0; rank < std::ssize(job); ++rank) {
    marks += ".?X-"[static_cast<int>((comparison.*question)(rank).result)];
  }
  return marks;
}

Servers pairs(const std::string& first, const std::string& second) {
  return {{.id = first, .ranks = {0, 1}}, {.id = second, .ranks = {2, 3}}};
}

TEST(Comparison, BlamesJustTheTwoSwappedRanks) {
  for (const Question question : {kTogether, kApart}) {
    EXPECT_EQ(ask(question, pairs("a", "b"), "1122"), "....");
    EXPECT_EQ(ask(question, pairs("a", "b"), "1212"), ".XX.");
    EXPECT_EQ(ask(question, pairs("n1", "n2"), "2121"), "X..X");
    EXPECT_EQ(
        ask(question, {{.id = "a", .ranks = {0, 1, 2}}, {.id = "b", .ranks = {3, 4, 5}}}, "211122"),
        "X..X..");
  }
}

TEST(Comparison, TellsASplitServerFromTwoOnOneHost) {
  EXPECT_EQ(ask(kTogether, pairs("a", "b"), "1111"), "....");
  EXPECT_EQ(ask(kApart, pairs("a", "b"), "1111"), "..XX");
  EXPECT_EQ(ask(kTogether, pairs("a", "b"), "1123"), "...X");
  EXPECT_EQ(ask(kApart, pairs("a", "b"), "1123"), "....");
  EXPECT_EQ(ask(kTogether, pairs("a", "b"), "1123", false), "...?");
}

TEST(Comparison, BlamesAnIdOnlyIfItNamesAnotherHost) {
  EXPECT_EQ(ask(kId, pairs("N1", "n2.example"), "1122"), "....");
  EXPECT_EQ(ask(kId, pairs("192.0.2.1", "fd00:0::2"), "1122"), "....");
  EXPECT_EQ(ask(kId, pairs("n2", "192.0.2.1"), "1122"), "XXXX");
  EXPECT_EQ(ask(kId, pairs("node_0", "0"), "1122"), "----");
  EXPECT_EQ(ask(kId, pairs("n1", "n2.elsewhere"), "1122"), "..??");
  EXPECT_EQ(ask(kId, pairs("127.0.1.1", "10.9.9.9"), "1122"), "????");
  EXPECT_EQ(ask(kId, {{.id = "127.0.1.1", .ranks = {0}}}, "1"), ".");
}

TEST(Comparison, AHostIpMustBeOnTheHostUnlessRanksAreInTheContainer) {
  Servers servers = pairs("a", "b");
  servers[0].host_address = "192.0.2.1";
  EXPECT_EQ(ask(kHostIp, servers, "1122"), "..--");
  servers[1].host_address = "10.9.9.9";
  EXPECT_EQ(ask(kHostIp, servers, "1122"), "..XX");
  servers[1].container_address = "192.0.2.2";
  EXPECT_EQ(ask(kHostIp, servers, "1122"), "....");
}

TEST(Hosts, MachinesThatShareANameStayApart) {
  const auto hosts = distinct_hosts({{"localhost", "a", {"192.0.2.1"}},
                                     {"localhost", "b", {"192.0.2.2"}},
                                     {"localhost", "a", {"192.0.2.1"}}});
  ASSERT_EQ(hosts.size(), 2);
  EXPECT_EQ(hosts[0].ranks, (std::vector{0, 2}));
  EXPECT_NE(generate_table(hosts).find(R"("server_id": "192.0.2.2")"), std::string::npos);
}

TEST(Hosts, OnlyPlainNamesAndAddressesGoInAHostFile) {
  for (const char* plain : {"n1", "node_0", "a-b.example.org", "192.0.2.1", "fd00::1", "7a"}) {
    EXPECT_TRUE(is_plain_host(plain)) << plain;
  }
  for (const char* other : {"", "0", "10.1", "0.0.0.0", "-v", "a b", "a\nb", "a#b", "me@a", "a..b",
                            "a:4", "192.0.2.1%a b", "192.0.2.256"}) {
    EXPECT_FALSE(is_plain_host(other)) << other;
  }
}

}  // namespace
}  // namespace commtest::ranktable
