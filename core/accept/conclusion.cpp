#include "core/accept/conclusion.hpp"

#include <fmt/format.h>

#include <set>

#include "core/accept/findings.hpp"
#include "core/accept/summary.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using report::Status;

constexpr std::string_view kHostSuite = "host";

Coverage coverage_of(const Evidence& evidence, int rounds) {
  const long long hosts = evidence.host_count();
  const auto timed = [](const Record& r) { return r.pair.is_link() && r.best[kRate] > 0; };
  return {std::ranges::count_if(evidence.records(), timed), hosts * (hosts - 1) / 2, rounds};
}

report::CaseResult unblamed_host(const Evidence& evidence, int host) {
  const auto timed = [&](int link) { return evidence.records()[link].best[kRate] > 0; };
  const auto links = std::ranges::count_if(evidence.links_of(host), timed);
  const bool measured = evidence.find({host, host}) != nullptr;
  report::CaseResult result{.id = fmt::format("{}.{}", kHostSuite, evidence.hosts()[host].name),
                            .suite = std::string(kHostSuite),
                            .status = Status::pass,
                            .checks = links + (measured ? 1 : 0)};
  if (!measured || (links == 0 && evidence.host_count() > 1)) {
    result.status = Status::not_run;
    result.message = "the run ended before this host and its links were measured";
  }
  return result;
}

std::vector<report::CaseResult> host_cases(const Evidence& evidence,
                                           const std::vector<report::Finding>& findings) {
  std::vector<report::CaseResult> cases;
  std::map<std::string, int> index;
  for (int host = 0; host < evidence.host_count(); ++host) {
    cases.push_back(unblamed_host(evidence, host));
    index[evidence.hosts()[host].name] = host;
  }
  for (const auto& finding : findings) {
    if (!blames_host(finding)) continue;
    report::CaseResult& result = cases[index.at(finding.hosts.front())];
    result.message =
        result.status == Status::fail ? result.message + "\n" + finding.message : finding.message;
    result.status = Status::fail;
  }
  return cases;
}

}  // namespace

void conclude(const MeasurementLog& log, const Policy& policy, report::Report& report) {
  if (!log.evidence()) {
    report.findings.push_back({.kind = "not-measured", .message = "no host or link was measured"});
    return;
  }
  const Evidence& evidence = *log.evidence();
  const Diagnosis diagnosis = diagnose(evidence, policy.criteria);
  const Coverage coverage = coverage_of(evidence, log.link_rounds());

  std::vector<report::Finding> findings = check_expectations(policy, evidence.hosts());
  for (const auto& more :
       {suspect_findings(evidence, diagnosis), interruption_findings(log),
        baseline_findings(evidence, diagnosis, policy.criteria), odd_host_findings(evidence),
        coverage_findings(evidence, diagnosis, coverage)}) {
    findings.insert(findings.end(), more.begin(), more.end());
  }
  std::ranges::move(host_cases(evidence, findings), std::back_inserter(report.cases));
  std::ranges::move(findings, std::back_inserter(report.findings));
  report.extra[kSummaryKey] = summarize(evidence, diagnosis, coverage);
}

std::string render_bad_hosts(const report::Report& report) {
  std::set<std::string> names;
  for (const auto& finding : report.findings) {
    if (blames_host(finding)) names.insert(finding.hosts.front());
  }
  std::string text;
  for (const std::string& host : names) text += printable(host) + "\n";
  return text;
}

}  // namespace commtest::accept
