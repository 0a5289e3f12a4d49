#include "core/report/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/report/side_by_side.hpp"
#include "core/support/text.hpp"

namespace commtest::report {

const std::vector<std::string>& impact_names() {
  static const std::vector<std::string> names = {kWrongData, "crash", "hang", "wrong-error",
                                                 "minor"};
  return names;
}

std::size_t gravity_rank(const KnownDefect& defect) {
  return std::ranges::find(impact_names(), defect.impact) - impact_names().begin();
}

std::vector<KnownDefect> defects_in(const Report& report) {
  std::vector<KnownDefect> defects;
  for (const CaseResult& result : report.cases) {
    for (const KnownDefect& defect : result.known) {
      if (defect.id != kBaselineIssue && std::ranges::count(defects, defect) == 0)
        defects.push_back(defect);
    }
  }
  std::ranges::stable_sort(defects, {}, gravity_rank);
  return defects;
}

void change_defects(Report& report, const std::function<void(KnownDefect&)>& change) {
  for (CaseResult& result : report.cases) std::ranges::for_each(result.known, change);
}

bool is_self_test(const CaseResult& result, const Run& run) {
  return std::ranges::count(run.self_tested, result.suite) > 0;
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

Tone tone_of(const Report& report) {
  const Verdict result = verdict(report);
  if (result == Verdict::bad) return Tone::bad;
  if (report.extra.contains(kSideBySide)) return Tone::warn;  // it is a list of defects
  const auto is_grave = [](const KnownDefect& defect) { return defect.impact != "minor"; };
  return result == Verdict::good && std::ranges::none_of(defects_in(report), is_grave) ? Tone::good
                                                                                       : Tone::warn;
}

std::string headline(const Report& report) {
  std::vector<Status> statuses;
  for (const CaseResult& result : report.cases) {
    if (result.status != Status::pass || !is_self_test(result, report.run))
      statuses.push_back(result.status);
  }
  std::vector<std::string> parts = status_counts(statuses);
  if (const std::size_t own = report.cases.size() - statuses.size(); own > 0 && statuses.empty())
    parts.push_back(fmt::format("{} pass in commtest's own code, none in the library", own));
  if (!report.benchmarks.empty()) parts.push_back(counted(report.benchmarks.size(), "benchmark"));
  if (report.extra.contains(kNight) && !report.extra.contains("comparison") &&
      !report.benchmarks.empty())
    parts.emplace_back("compared with no earlier night");
  std::map<std::string, int> errors;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::error) ++errors[finding.kind];
  }
  for (const auto& [kind, count] : errors) parts.push_back(fmt::format("{} {}", count, kind));
  if (const auto count =
          std::ranges::count(report.findings, Severity::warning, &Finding::severity)) {
    parts.push_back(counted(count, "warning"));
  }
  // A crash or a hang makes a report incomplete too, but the run has gone on after it.
  const bool has_gone_on = std::ranges::count(statuses, Status::not_run) == 0 &&
                           std::ranges::any_of(statuses, was_cut_short);
  if (!report.run.complete && !has_gone_on) parts.emplace_back("the run did not finish");

  const Verdict result = verdict(report);
  const std::string_view word =
      result == Verdict::good ? "PASS" : (result == Verdict::bad ? "FAIL" : "INCONCLUSIVE");
  if (parts.empty() && report.extra.contains(kSideBySide))
    parts.emplace_back("none of the runs has a problem beside those listed");
  if (parts.empty()) return std::string(word);
  const std::string counts = fmt::format("{}", fmt::join(parts, ", "));
  if (result != Verdict::good || std::ranges::count(statuses, Status::known) == 0)
    return fmt::format("{}: {}", word, counts);
  std::vector<KnownDefect> wrong = defects_in(report);
  std::erase_if(wrong, [](const KnownDefect& defect) { return defect.impact != kWrongData; });
  if (wrong.empty()) return fmt::format("{}: nothing new ({})", word, counts);
  const std::string met =
      report.programs.empty()
          ? ""
          : fmt::format(", and the program can meet {}",
                        std::ranges::count(wrong, true, &KnownDefect::touches_program));
  return fmt::format("{}: nothing new, but {} {} wrong data silently{} ({})", word,
                     counted(wrong.size(), "known defect"), wrong.size() == 1 ? "gives" : "give",
                     met, counts);
}

std::string job_text(const Run& run) {
  if (run.ranks == 0 || run.mpi_library.empty()) return "";
  const std::string hosts = run.hosts.empty() ? "" : " on " + counted(run.hosts.size(), "host");
  const std::string path = run.mpi_path.empty() ? "" : " (" + run.mpi_path + ")";
  return fmt::format("{}{}, {}{}, {:.1f} s", run.mpi_library, path, counted(run.ranks, "rank"),
                     hosts, run.seconds);
}

}  // namespace commtest::report
