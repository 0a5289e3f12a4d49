#include "core/accept/policy.hpp"

#include <fmt/format.h>

#include <map>

#include "core/support/files.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_file.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

constexpr std::size_t kMaxPolicyBytes = 16 * kMiB;
constexpr std::size_t kMaxCheckBytes = 30000;  // it travels as one argument

// Asks for the key even if it is absent, so that a misspelling of it gets the suggestion.
bool present(JsonFields& fields, const char* key) {
  if (!fields.has(key)) fields.skip(key);
  return fields.has(key);
}

std::optional<int> read_count(JsonFields& fields, const char* key) {
  if (!present(fields, key)) return std::nullopt;
  const int count = fields.required<int>(key);
  if (count < 1) throw fields.error(key, fmt::format("expected at least 1, found {}", count));
  return count;
}

void read_above(JsonFields& fields, const char* key, double floor, std::string_view meaning,
                double& target) {
  if (!present(fields, key)) return;
  if (!fields.field(key).is_number() || fields.required<double>(key) <= floor) {
    throw fields.error(key, fmt::format("expected a number above {}{}, found {:.60}", floor,
                                        meaning, dump_json(fields.field(key))));
  }
  target = fields.required<double>(key);
}

void read_suites(JsonFields& fields, const std::vector<std::string>& suites, Policy& policy) {
  const char* const key = "required_suites";
  if (!present(fields, key)) return;
  policy.required_suites = fields.required<std::vector<std::string>>(key);
  for (const std::string& name : *policy.required_suites) {
    if (std::ranges::find(suites, name) != suites.end()) continue;
    throw fields.error(key,
                       fmt::format("no suite \"{}\"; {}", printable(name), suggest(name, suites)));
  }
}

void read_hosts(JsonFields& fields, Policy& policy) {
  const char* const key = "expected_hosts";
  if (!fields.has(key) || !fields.field(key).is_array()) {
    policy.host_count = read_count(fields, key);
    return;
  }
  policy.host_names = fields.required<std::vector<std::string>>(key);
  if (policy.host_names.empty()) throw fields.error(key, "expected at least one name");
}

void read_criteria(JsonFields& fields, Criteria& criteria) {
  if (present(fields, "limits")) {
    JsonFields limits = fields.object("limits");
    for (const Metric& m : kMetrics) {
      read_above(limits, m.limit, 0, "", criteria.of(m.is_link).limit[m.figure]);
    }
    limits.reject_unread();
  }
  if (present(fields, "tolerances")) {
    JsonFields tolerances = fields.object("tolerances");
    for (const Metric& m : kMetrics) {
      read_above(tolerances, m.tolerance, 1, " (1.2 allows 1.2 times as slow)",
                 criteria.of(m.is_link).tolerance[m.figure]);
    }
    // A policy that is lenient on bandwidth is so across the halves too.
    criteria.uplink_tolerance =
        std::max(criteria.uplink_tolerance, criteria.links.tolerance[kRate]);
    read_above(tolerances, "uplink", 1, " (2 allows half the rate)", criteria.uplink_tolerance);
    tolerances.reject_unread();
    // A policy that is lenient on bandwidth is so in both directions at once too.
    Figures& links = criteria.links.tolerance;
    if (!tolerances.has(metric(true, kDuplex).tolerance))
      links[kDuplex] = std::max(links[kDuplex], links[kRate]);
  }
}

std::vector<std::string> read_words(JsonFields& fields, const char* key, const char* example) {
  const auto is_word = [](const Json& word) {
    return word.is_string() && word.get<std::string>().find('\0') == std::string::npos;
  };
  const Json& list = fields.field(key);
  if (!list.is_array() || list.empty() || !std::all_of(list.begin(), list.end(), is_word) ||
      list.front().get<std::string>().empty()) {
    throw fields.error(key, fmt::format("expected a list of texts, such as {}", example));
  }
  return list;
}

void read_figure(JsonFields& fields, RegexReader& regexes, SiteCheck& check) {
  check.figure = fields.required<std::string>("figure");
  // The C library takes most of these, but for something else than Perl does.
  for (const char* perl : {"\\d", "(?", ".*?", ".+?"}) {
    if (check.figure.find(perl) == std::string::npos) continue;
    throw fields.error("figure", fmt::format("POSIX regular expressions have no {}; write a number "
                                             "as ([0-9.]+), and what comes before it as [^0-9]*",
                                             perl));
  }
  if (regexes.read(fields, "figure").groups() == 0)
    throw fields.error("figure", "put the number in parentheses, as in \"Triad: *([0-9.]+)\"");
  const std::string better =
      present(fields, "better") ? fields.required<std::string>("better") : "";
  if (better != "higher" && better != "lower")
    throw fields.error("better", R"(a figure needs "higher" or "lower" here)");
  check.is_higher_better = better == "higher";
  read_above(fields, "tolerance", 1, " (1.2 allows 1.2 times as bad)", check.tolerance);
  if (present(fields, "limit")) read_above(fields, "limit", 0, "", check.limit.emplace());
}

std::vector<SiteCheck> read_checks(JsonFields& policy) {
  std::vector<SiteCheck> checks;
  RegexReader regexes;
  for (JsonFields& fields : policy.objects("checks")) {
    SiteCheck check{
        fields.required<std::string>("name"),
        read_words(fields, "command", R"(["/opt/stream/run", "-n", "8"]; no shell sees it)")};
    if (check.name.empty() || check.name != one_line(check.name) ||
        std::ranges::count(checks, check.name, &SiteCheck::name) > 0) {
      throw fields.error("name", "each check needs a name of its own, on one line");
    }
    if (present(fields, "figure")) read_figure(fields, regexes, check);
    for (const char* key : {"better", "tolerance", "limit"}) {
      if (check.figure.empty() && present(fields, key))
        throw fields.error(key, "only for a check that has a \"figure\"");
    }
    read_above(fields, "timeout_seconds", 0, "", check.timeout_seconds);
    fields.reject_unread();
    if (dump_json(check).size() > kMaxCheckBytes)
      throw fields.error("command", fmt::format("a check may have {} bytes", kMaxCheckBytes));
    checks.push_back(std::move(check));
  }
  return checks;
}

void check_names(const std::vector<std::string>& expected, const std::vector<HostProfile>& hosts,
                 std::vector<report::Finding>& findings) {
  std::map<std::string, std::string> absent;
  for (const std::string& name : expected) absent[lower_case(name)] = name;
  std::vector<std::string> strangers;
  for (const HostProfile& host : hosts) {
    if (absent.erase(lower_case(host.name)) == 0) strangers.push_back(host.name);
  }
  if (!absent.empty()) {
    std::vector<std::string> names;
    for (const auto& entry : absent) names.push_back(entry.second);
    findings.push_back({report::Severity::error, "missing-host", names,
                        "expected by the policy, but not in the job: " + some_names(names)});
  }
  if (!strangers.empty()) {
    findings.push_back({report::Severity::error, "unexpected-host", strangers,
                        "in the job, but not expected by the policy: " + some_names(strangers)});
  }
}

}  // namespace

Policy parse_policy(const Json& document, const std::string& source,
                    const std::vector<std::string>& suites) {
  JsonFields fields(document, source);
  if (fields.has("$schema")) fields.skip("$schema");
  if (present(fields, "format") || present(fields, "version")) {
    fields.expect_format("commtest-policy", 1);
  }
  Policy policy;
  read_suites(fields, suites, policy);
  read_hosts(fields, policy);
  policy.ranks = read_count(fields, "expected_ranks");
  policy.ranks_per_host = read_count(fields, "expected_ranks_per_host");
  if (present(fields, "expected_ports"))
    policy.ports = read_words(fields, "expected_ports", R"(["mlx5_*"])");
  read_criteria(fields, policy.criteria);
  policy.checks = read_checks(fields);
  fields.reject_unread();
  return policy;
}

Policy read_policy(const std::string& path, const std::vector<std::string>& suites) {
  Policy policy =
      parse_policy(read_json(path, "policy", kMaxPolicyBytes), "policy " + path, suites);
  policy.path = path;
  return policy;
}

std::vector<report::Finding> check_expectations(const Policy& policy,
                                                const std::vector<HostProfile>& hosts) {
  std::vector<report::Finding> findings;
  const auto compare = [&](std::optional<int> expected, long long actual, std::string_view noun) {
    if (!expected || *expected == actual) return;
    findings.push_back({.kind = "wrong-size",
                        .message = fmt::format("the policy expects {}, and the job has {}",
                                               counted(*expected, noun), actual)});
  };
  long long ranks = 0;
  std::vector<std::string> uneven;
  for (const HostProfile& host : hosts) {
    ranks += host.ranks;
    // A host that never ran a rank has a finding of its own.
    if (host.ranks > 0 && host.ranks != policy.ranks_per_host.value_or(host.ranks))
      uneven.push_back(host.name);
  }
  compare(policy.host_count, std::ssize(hosts), "host");
  compare(policy.ranks, ranks, "rank");
  if (!uneven.empty()) {
    findings.push_back({report::Severity::error, "wrong-size", uneven,
                        fmt::format("the policy expects {} on each host, unlike {}",
                                    counted(*policy.ranks_per_host, "rank"), some_names(uneven))});
  }
  if (!policy.host_names.empty()) check_names(policy.host_names, hosts, findings);
  return findings;
}

}  // namespace commtest::accept
