#include "core/accept/check_survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/accept/model.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

constexpr int kMostRuns = 3;
constexpr int kMostOutputs = 100;

bool breaks_limit(const SiteCheck& check, const CheckResult& result) {
  return result.figure && check.limit && check.is_worse(*result.figure, *check.limit);
}

bool lags(const SiteCheck& check, const CheckResult& result) {
  return breaks_limit(check, result) ||
         (result.figure && result.peers &&
          check.is_worse(*result.figure, *result.peers, check.tolerance));
}

// The middle one by its figure, or of two the better; none if no host has a figure.
std::optional<int> typical_host(const SiteCheck& check, const std::vector<CheckResult>& results) {
  std::vector<int> hosts;
  for (int host = 0; host < std::ssize(results); ++host) {
    if (results[host].figure) hosts.push_back(host);
  }
  if (hosts.empty()) return std::nullopt;
  std::ranges::stable_sort(hosts, [&](int one, int other) {
    return check.is_worse(results[one].figure.value_or(0), results[other].figure.value_or(0));
  });
  return hosts[hosts.size() / 2];
}

std::string fault_in(const SiteCheck& check, const CheckResult& result) {
  if (result.failure.empty()) {
    const bool is_limit = breaks_limit(check, result);
    return fmt::format("its figure is {:g}, against {}{:g}{} (run {})", result.figure.value_or(0),
                       is_limit ? "the policy's limit of " : "",
                       (is_limit ? check.limit : result.peers).value_or(0),
                       is_limit ? "" : " on its peers", counted(result.runs, "time"));
  }
  if (result.output.empty()) return "it " + result.failure;
  const std::string last_line = result.output.substr(result.output.rfind('\n') + 1);
  return fmt::format("it {}, after \"{:.100}\"{}", result.failure, last_line,
                     last_line == result.output && last_line.size() <= 100
                         ? ""
                         : "\nThe end of its output:\n" + result.output);
}

Findings faults_of(const SiteCheck& check, const std::vector<CheckResult>& results,
                   const std::vector<HostProfile>& hosts) {
  Findings findings;
  for (std::size_t host = 0; host < results.size(); ++host) {
    const CheckResult& result = results[host];
    const bool has_failed = !result.failure.empty();
    if (!has_failed && !lags(check, result)) continue;
    findings.push_back(
        {report::Severity::error,
         has_failed ? report::kFailedHost : "slow-host",
         {hosts[host].name},
         fmt::format("{} {} the check \"{}\": {}", hosts[host].name,
                     has_failed ? "fails" : "lags in", check.name, fault_in(check, result))});
  }
  if (findings.size() < results.size()) return findings;
  return {
      {.kind = "failed-check",
       .message = fmt::format("the check \"{}\" fails on every host, so none is blamed; on {} {}",
                              check.name, hosts.front().name, fault_in(check, results.front()))}};
}

}  // namespace

std::vector<CheckResult> conduct_check(const SiteCheck& check, int hosts, const RunCheck& run) {
  std::vector<int> suspects = first_numbers(hosts);
  std::vector<CheckResult> results = run(suspects);
  const std::optional<int> control = typical_host(check, results);
  for (CheckResult& result : results)
    result.peers = control ? results[*control].figure : std::nullopt;
  for (int runs = 2; control && runs <= kMostRuns; ++runs) {
    std::erase_if(suspects, [&](int host) { return !lags(check, results[host]); });
    if (suspects.empty()) break;
    std::vector<int> chosen = suspects;
    if (std::ranges::count(chosen, *control) == 0) chosen.push_back(*control);
    const std::vector<CheckResult> again = run(chosen);
    // Fewer hosts share the network and the file system now, so the first figures do not compare.
    const CheckResult& beside = again[std::ranges::find(chosen, *control) - chosen.begin()];
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      if (i >= suspects.size() && again[i].failure.empty()) continue;
      CheckResult& result = results[chosen[i]];
      const std::optional<double> peers = beside.figure ? beside.figure : result.peers;
      result = again[i];
      result.peers = peers;
      result.runs = runs;
    }
  }
  int outputs = 0;
  for (CheckResult& result : results) {
    if (!result.output.empty() && ++outputs > kMostOutputs) result.output.clear();
  }
  return results;
}

Findings check_findings(const Policy& policy, const std::vector<std::vector<CheckResult>>& results,
                        const std::vector<HostProfile>& hosts) {
  Findings findings;
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const SiteCheck& check = policy.checks.at(index);
    const std::vector<CheckResult>& by_host = results[index];
    for (report::Finding& finding : faults_of(check, by_host, hosts)) {
      finding.extra = {{"check", check.name}, {kPolicyKey, policy.path}};
      findings.push_back(std::move(finding));
    }
    const auto passed = std::ranges::count_if(
        by_host, [&](const CheckResult& one) { return one.failure.empty() && !lags(check, one); });
    std::string& line = lines.emplace_back(
        fmt::format("{}: passed on {} of {}", check.name, passed, counted(by_host.size(), "host")));
    const std::optional<int> typical = typical_host(check, by_host);
    if (!typical) continue;
    line += fmt::format(", typically with {:g}", by_host[*typical].figure.value_or(0));
    if (by_host.size() == 1 && !check.limit) line += " (not judged: no peer or limit)";
  }
  if (!lines.empty())
    findings.push_back(
        {report::Severity::info, "checks", {}, fmt::format("{}", fmt::join(lines, "\n"))});
  return findings;
}

}  // namespace commtest::accept
