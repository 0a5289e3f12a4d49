#include "core/accept/conclusion.hpp"

#include <fmt/format.h>

#include <set>

#include "core/accept/check_survey.hpp"
#include "core/accept/findings.hpp"
#include "core/accept/inventory.hpp"
#include "core/accept/port_findings.hpp"
#include "core/accept/summary.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using report::Status;

Coverage coverage_of(const Evidence& evidence, int rounds) {
  const long long hosts = evidence.host_count();
  const auto timed = [](const Record& r) { return r.pair.is_link() && r.best[kRate] > 0; };
  return {std::ranges::count_if(evidence.records(), timed), hosts * (hosts - 1) / 2, rounds};
}

// Its id lacks the host's name.
report::CaseResult unblamed_host(const Evidence& evidence, int host, bool lacks_checks) {
  report::CaseResult result{.id = fmt::format("{}.", kHostSuite),
                            .suite = std::string(kHostSuite),
                            .status = Status::skip,
                            .message = "this host was left out; a finding says why"};
  if (host >= evidence.host_count()) return result;
  const auto timed = [&](int link) { return evidence.records()[link].best[kRate] > 0; };
  const auto links = std::ranges::count_if(evidence.links_of(host), timed);
  const bool measured = evidence.find({host, host}) != nullptr;
  result.status = Status::pass;
  result.checks = links + (measured ? 1 : 0);
  result.message.clear();
  if (!measured || (links == 0 && evidence.host_count() > 1)) {
    result.status = Status::not_run;
    result.message = "the run ended before this host and its links were measured";
  } else if (lacks_checks) {
    result.status = Status::not_run;
    result.message = "the run ended before the policy's checks had run on this host";
  }
  return result;
}

std::vector<HostProfile> all_hosts(const Evidence& evidence,
                                   const std::vector<HostProfile>& others) {
  std::vector<HostProfile> hosts = evidence.hosts();
  std::set<std::string> names;
  for (const HostProfile& host : hosts) names.insert(lower_case(host.name));
  std::ranges::copy_if(others, std::back_inserter(hosts), [&](const HostProfile& host) {
    return names.insert(lower_case(host.name)).second;
  });
  return hosts;
}

// Returns the state of each host that is not sound.
std::map<std::string, std::string> add_host_cases(const Evidence& evidence,
                                                  const std::vector<HostProfile>& hosts,
                                                  bool lacks_checks, report::Report& report) {
  std::multimap<std::string, const report::Finding*> blame;
  for (const auto& finding : report.findings) {
    if (blames_host(finding)) blame.emplace(finding.hosts.front(), &finding);
  }
  std::map<std::string, std::string> states;
  for (int host = 0; host < std::ssize(hosts); ++host) {
    const std::string& name = hosts[host].name;
    report::CaseResult& result =
        report.cases.emplace_back(unblamed_host(evidence, host, lacks_checks));
    result.id += name;
    if (result.status != Status::pass) states[name] = "untested";
    for (auto [entry, end] = blame.equal_range(name); entry != end; ++entry) {
      const report::Finding& finding = *entry->second;
      result.message =
          result.status == Status::fail ? result.message + "\n" + finding.message : finding.message;
      result.status = Status::fail;
      states[name] = finding.kind.substr(0, finding.kind.find('-'));
    }
  }
  return states;
}

}  // namespace

void conclude(const MeasurementLog& log, const Policy& policy, report::Report& report,
              const std::vector<HostProfile>& others) {
  const Evidence nothing({});
  const Evidence& evidence = log.evidence() ? *log.evidence() : nothing;
  Diagnosis diagnosis = diagnose(evidence, policy.criteria);
  if (log.halves()) excuse_crossings(*log.halves(), evidence, diagnosis);
  const Coverage coverage = coverage_of(evidence, log.link_rounds());
  const std::vector<HostProfile> hosts = all_hosts(evidence, others);

  Findings& findings = report.findings;
  if (!log.evidence()) {
    findings.push_back({.kind = kNotMeasured, .message = "no host or link was measured"});
  } else {
    for (const auto& more :
         {check_expectations(policy, hosts), suspect_findings(evidence, diagnosis),
          interruption_findings(log), baseline_findings(evidence, diagnosis, policy.criteria),
          odd_host_findings(hosts), coverage_findings(evidence, diagnosis, coverage),
          network_findings(evidence, log.ports(), policy), fault_findings(log.ports()),
          check_findings(policy, log.checks(), evidence.hosts())}) {
      findings.insert(findings.end(), more.begin(), more.end());
    }
    if (log.halves()) findings.push_back(halves_finding(*log.halves(), evidence.hosts()));
  }
  const auto states =
      add_host_cases(evidence, hosts, log.checks().size() < policy.checks.size(), report);
  Json& summary = report.extra[kSummaryKey] =
      summarize(evidence, diagnosis, coverage, hosts, states);
  add_hardware(log, policy, summary);
}

}  // namespace commtest::accept
