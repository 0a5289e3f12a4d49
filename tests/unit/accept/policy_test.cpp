#include "core/accept/policy.hpp"

#include <gtest/gtest.h>

#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"

namespace commtest::accept {
namespace {

const std::vector<std::string> kSuites = {"op", "attr", "ulfm"};

Policy parsed(const char* text) { return parse_policy(parse_json(text, "p"), "p", kSuites); }

TEST(Policy, ReadsTheExample) {
  const Policy policy = read_policy(COMMTEST_SOURCE_DIR "/examples/policy.json", kSuites);
  EXPECT_EQ(policy.required_suites, (std::vector<std::string>{"op", "attr"}));
  EXPECT_EQ(policy.host_count, 4);
  EXPECT_EQ(policy.ranks_per_host, 2);
  EXPECT_EQ(policy.criteria.links.limit, (Figures{1000, 50}));
  EXPECT_EQ(policy.criteria.links.tolerance, (Figures{1.2, Criteria().links.tolerance[kDelay],
                                                      Criteria().links.tolerance[kDuplex]}));
}

TEST(Policy, TellsNoSuitesFromAllSuites) {
  EXPECT_FALSE(parsed("{}").required_suites);
  EXPECT_EQ(parsed(R"({"required_suites": []})").required_suites, std::vector<std::string>());
}

TEST(Policy, ErrorsNameThePlaceAndTheMend) {
  const std::pair<const char*, const char*> rows[] = {
      {R"({"expected_host": 4})", R"(/expected_host: unknown key; did you mean "expected_hosts")"},
      {R"({"limit": {}})", R"(did you mean "limits")"},
      {R"({"limits": {"min_link_mbyte_per_s": 1}})", R"(did you mean "min_link_mbytes_per_s")"},
      {R"({"tolerances": {"link_latncy": 2}})", R"(did you mean "link_latency")"},
      {R"({"tolerances": {"link_bandwidth": 0.2}})", "/link_bandwidth: expected a number above 1"},
      {R"({"limits": {"max_allreduce_us": "5"}})", "expected a number above 0, found \"5\""},
      {R"({"limits": {"max_allreduce_us": true}})", "expected a number above 0, found true"},
      {R"({"required_suites": ["ulmf"]})", R"(no suite "ulmf"; did you mean "ulfm")"},
      {R"({"required_suites": "op"})", "/required_suites: type must be array"},
      {R"({"expected_ranks": 0})", "/expected_ranks: expected at least 1"},
      {R"({"expected_hosts": 2.5})", "/expected_hosts: expected a whole number"},
      {R"({"expected_hosts": []})", "/expected_hosts: expected at least one name"},
      {R"({"format": "commtest-report", "version": 1})", "another kind of file"},
      {"[]", "expected an object"},
      {R"({"check": []})", R"(did you mean "checks")"},
      {R"({"expected_ports": "ib0"})", "/expected_ports: expected a list of texts"},
      {R"({"checks": [{"name": "a", "command": "run -n 8"}]})",
       "/checks/0/command: expected a list"},
      {R"({"checks": [{"name": "a", "command": ["a\u0000b"]}]})",
       "/checks/0/command: expected a list"},
      {R"({"checks": [{"name": "a", "command": ["x"]}, {"name": "a", "command": ["y"]}]})",
       "/checks/1/name: each check needs a name of its own"},
      {R"({"checks": [{"name": "a", "command": ["x"], "figur": ""}]})", R"(did you mean "figure")"},
      {R"({"checks": [{"name": "a", "command": ["x"], "better": "lower"}]})",
       "only for a check that has"},
      {R"({"checks": [{"name": "a", "command": ["x"], "figure": "[0-9]+"}]})", "in parentheses"},
      {R"j({"checks": [{"name": "a", "command": ["x"], "figure": "(\\d+)"}]})j", R"(have no \d)"},
      {R"j({"checks": [{"name": "a", "command": ["x"], "figure": "([0-9+)"}]})j",
       "not a regular expression"},
      {R"j({"checks": [{"name": "a", "command": ["x"], "figure": "([0-9]+)"}]})j",
       R"(/checks/0/better: a figure needs "higher" or "lower")"},
  };
  for (const auto& [text, message] : rows) {
    try {
      parsed(text);
      ADD_FAILURE() << text;
    } catch (const UsageError& error) {
      EXPECT_NE(std::string_view(error.what()).find(message), std::string::npos) << error.what();
    }
  }
}

TEST(Policy, HoldsTheJobToTheExpectedHostsAndRanks) {
  const std::vector<HostProfile> hosts = {{.name = "a", .ranks = 2}, {.name = "b", .ranks = 1}};
  const auto findings = [&](const char* text) {
    std::string lines;
    for (const auto& finding : check_expectations(parsed(text), hosts)) {
      lines += finding.kind + (finding.hosts.empty() ? "" : " " + finding.hosts.front()) + ";";
    }
    return lines;
  };
  EXPECT_EQ(findings(R"({"expected_hosts": ["B", "a"], "expected_ranks": 3})"), "");
  EXPECT_EQ(findings(R"({"expected_hosts": ["a", "c"]})"), "missing-host c;unexpected-host b;");
  EXPECT_EQ(findings(R"({"expected_hosts": 3, "expected_ranks": 4})"), "wrong-size;wrong-size;");
  EXPECT_EQ(findings(R"({"expected_ranks_per_host": 2})"), "wrong-size b;");
}

}  // namespace
}  // namespace commtest::accept
