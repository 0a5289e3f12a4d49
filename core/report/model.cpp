#include "core/report/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/support/text.hpp"

namespace commtest::report {

const std::vector<std::string>& impact_names() {
  static const std::vector<std::string> names = {"wrong-data", "crash", "hang", "wrong-error",
                                                 "minor"};
  return names;
}

std::vector<KnownDefect> defects_in(const Report& report) {
  std::vector<KnownDefect> defects;
  for (const CaseResult& result : report.cases) {
    for (const KnownDefect& defect : result.known) {
      if (defect.id != kBaselineIssue && std::ranges::count(defects, defect) == 0)
        defects.push_back(defect);
    }
  }
  std::ranges::stable_sort(defects, {}, [](const KnownDefect& defect) {
    return std::ranges::find(impact_names(), defect.impact) - impact_names().begin();
  });
  return defects;
}

Finding inconclusive(std::vector<std::string> hosts, std::string message) {
  return {Severity::warning, std::string(kInconclusive), std::move(hosts), std::move(message)};
}

void list_variant(const harness::Variant& variant, Run& run) {
  const auto same = std::ranges::find(run.variants, variant.label, &harness::Variant::label);
  (same == run.variants.end() ? run.variants.emplace_back() : *same) = variant;
}

std::vector<std::string> forced_algorithms(const Run& run) {
  std::vector<std::string> names;
  for (const harness::Variant& variant : run.variants)
    names.insert(names.end(), variant.algorithms.begin(), variant.algorithms.end());
  return names;
}

bool fails_run(const Finding& finding, bool strict) {
  if (finding.kind == kInconclusive) return false;
  return finding.severity >= (strict ? Severity::warning : Severity::error);
}

Verdict verdict(const Report& report) {
  const bool strict = report.run.strict;
  const auto bad_case = [&](const CaseResult& result) { return fails_run(result.status, strict); };
  const auto bad_finding = [&](const Finding& finding) { return fails_run(finding, strict); };
  if (!report.run.complete || std::ranges::any_of(report.cases, bad_case) ||
      std::ranges::any_of(report.findings, bad_finding)) {
    return Verdict::bad;
  }
  const auto undecided = [](const Finding& finding) { return finding.kind == kInconclusive; };
  return std::ranges::any_of(report.findings, undecided) ? Verdict::inconclusive : Verdict::good;
}

std::string_view name(Verdict verdict) {
  if (verdict == Verdict::good) return "pass";
  return verdict == Verdict::bad ? "fail" : "inconclusive";
}

std::string_view name(Severity severity) {
  if (severity == Severity::info) return "info";
  return severity == Severity::warning ? "warning" : "error";
}

std::vector<std::string> status_counts(const std::vector<Status>& statuses) {
  std::map<Status, int, std::greater<>> counts;
  for (const Status status : statuses) ++counts[status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name(status)));
  return parts;
}

std::string headline(const Report& report) {
  std::vector<Status> statuses(report.cases.size());
  std::ranges::transform(report.cases, statuses.begin(), &CaseResult::status);
  std::vector<std::string> parts = status_counts(statuses);
  if (!report.benchmarks.empty()) parts.push_back(counted(report.benchmarks.size(), "benchmark"));
  std::map<std::string, int> errors;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::error) ++errors[finding.kind];
  }
  for (const auto& [kind, count] : errors) parts.push_back(fmt::format("{} {}", count, kind));
  if (const auto count =
          std::ranges::count(report.findings, Severity::warning, &Finding::severity)) {
    parts.push_back(counted(count, "warning"));
  }
  if (!report.run.complete) parts.emplace_back("the run did not finish");

  const Verdict result = verdict(report);
  const std::string_view word =
      result == Verdict::good ? "PASS" : (result == Verdict::bad ? "FAIL" : "INCONCLUSIVE");
  return parts.empty() ? std::string(word) : fmt::format("{}: {}", word, fmt::join(parts, ", "));
}

}  // namespace commtest::report
