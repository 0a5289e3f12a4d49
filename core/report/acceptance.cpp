#include "core/report/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/support/text.hpp"

namespace commtest::report {
namespace {

std::string needs_attention(std::size_t count) {
  return count == 1 ? "needs attention" : "need attention";
}

// The hosts of the findings that pass the test.
template <class Test>
std::size_t count_hosts(const Report& report, const Test& test) {
  std::set<std::string> names;
  for (const Finding& finding : report.findings) {
    if (test(finding)) names.insert(finding.hosts.begin(), finding.hosts.end());
  }
  return names.size();
}

std::string without_a_bad_host(const Report& report, const Json& hosts) {
  const auto count = [&](const char* kinds) {
    return std::ranges::count_if(report.findings,
                                 [&](const Finding& one) { return glob_matches(kinds, one.kind); });
  };
  const auto is_untested = [](const Json& host) {
    return host.is_object() && host.value("state", Json()) == "untested";
  };
  if (count(kWrongResult) > 0)
    return "No host is to blame, but everyday traffic gives wrong results";
  if (count(kWrongNetwork) + count(kSlowNetwork) + count(kThinUplink) > 0)
    return "No host is to blame, but the network needs attention";
  if (const auto links = count("*-link"))
    return fmt::format("No host is to blame, but {} {}", counted(links, "link"),
                       needs_attention(links));
  if (count("interrupted") > 0) return "Interrupted, with no host to blame so far";
  if (verdict(report) == Verdict::bad) return "Not accepted, though no host is to blame";
  if (const auto untested = std::count_if(hosts.begin(), hosts.end(), is_untested))
    return fmt::format("{} of {} hosts went untested", untested, hosts.size());
  if (verdict(report) == Verdict::inconclusive)
    return "No fault was found, but the run is inconclusive";
  const std::size_t odd =
      count_hosts(report, [](const Finding& one) { return one.kind == "host-differs"; });
  if (hosts.size() == 1) return "The one host is accepted";
  return fmt::format("All {} hosts are accepted{}", hosts.size(),
                     odd == 0 ? "" : ", but they are not all alike");
}

}  // namespace

bool is_acceptance(const Report& report) {
  const auto found = report.extra.find(kAcceptance);
  return found != report.extra.end() && found->contains("hosts");
}

bool blames_host(const Finding& finding) {
  return !finding.hosts.empty() &&
         matches_any(finding.kind,
                     {"slow-host", "corrupt-host", kLossyHost, kUnreachableHost, kFailedHost});
}

std::string answer(const Report& report) {
  const Json& hosts = report.extra.at(kAcceptance).at("hosts");
  const std::size_t blamed = count_hosts(report, blames_host);
  if (blamed == 0) return without_a_bad_host(report, hosts);
  return fmt::format("{} of {} {}", blamed, counted(hosts.size(), "host"), needs_attention(blamed));
}

std::vector<const Finding*> complaints_in_order(const Report& report) {
  std::vector<const Finding*> complaints;
  for (const Finding& finding : report.findings) {
    if (finding.severity > Severity::info) complaints.push_back(&finding);
  }
  std::ranges::stable_sort(complaints, std::greater(), [](const Finding* finding) {
    return std::pair(blames_host(*finding), finding->severity);
  });
  return complaints;
}

std::string extra_text(const Finding& finding, const char* key) {
  const auto found = finding.extra.find(key);
  return found != finding.extra.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace commtest::report
