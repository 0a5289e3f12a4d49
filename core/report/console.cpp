#include "core/report/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/report/benchmark_tables.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

constexpr int kRed = 31;
constexpr int kGreen = 32;
constexpr int kYellow = 33;
constexpr int kDim = 2;

std::string painted(std::string_view text, int code, bool colour) {
  return colour ? fmt::format("\033[{}m{}\033[0m", code, text) : std::string(text);
}

std::string indented(std::string_view text) {
  std::string result = "    ";
  for (const char letter : printable(text))
    result += letter == '\n' ? "\n    " : std::string(1, letter);
  return result + "\n";
}

std::string some_ids(const std::vector<const CaseResult*>& results) {
  std::string text = printable(results.front()->id);
  if (results.size() > 1) text += fmt::format(" and {} more", results.size() - 1);
  return text;
}

// The cases of one status. Those with the same text share an entry.
template <class Describe>
std::string grouped(const Report& report, Status status, bool colour, Describe describe) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<const CaseResult*>> groups;
  for (const auto& result : report.cases) {
    if (result.status != status || restates_a_finding(result, report)) continue;
    const std::string text = describe(result);
    if (!groups.contains(text)) order.push_back(text);
    groups[text].push_back(&result);
  }
  std::string out;
  for (const auto& text : order) {
    out += fmt::format("{} {}\n{}", status_label(status, colour), some_ids(groups[text]),
                       indented(text));
  }
  return out;
}

std::string cases_with(const Report& report, Status status, bool colour) {
  return grouped(report, status, colour, [](const CaseResult& result) { return result.message; });
}

std::string known_defects(const Report& report, bool colour) {
  return grouped(report, Status::known, colour, [](const CaseResult& result) {
    std::vector<std::string> lines;
    for (const auto& defect : result.known) {
      lines.push_back(fmt::format("{}{}: {}{}{}", defect.id,
                                  defect.intermittent ? " (intermittent)" : "", defect.reason,
                                  defect.link.empty() ? "" : " ", defect.link));
    }
    if (result.runs > 1)
      lines.push_back(fmt::format("in {} of {} runs", result.failed_runs, result.runs));
    return lines.empty() ? result.message : fmt::format("{}", fmt::join(lines, "\n"));
  });
}

std::string findings_with(const Report& report, Severity severity, bool colour) {
  const int code =
      severity == Severity::error ? kRed : (severity == Severity::warning ? kYellow : kDim);
  std::string out;
  for (const auto& finding : report.findings) {
    if (finding.severity != severity) continue;
    out += fmt::format("{} {}\n{}", painted(fmt::format("{:<11}", name(severity)), code, colour),
                       printable(finding.kind), indented(finding.message));
  }
  return out;
}

std::string notes(const Report& report) {
  std::map<std::string, std::map<std::string, std::string>> by_suite;
  for (const auto& result : report.cases) {
    for (const auto& note : result.notes) by_suite[result.suite].insert(note);
  }
  std::string out;
  for (const auto& [suite, facts] : by_suite) {
    out += fmt::format("{:<11} {}\n", "notes", printable(suite));
    for (const auto& [key, value] : facts) out += indented(fmt::format("{}: {}", key, value));
  }
  return out;
}

std::string job_line(const Run& run) {
  if (run.ranks == 0 || run.mpi_library.empty()) return "";
  const std::string hosts = run.hosts.empty() ? "" : " on " + counted(run.hosts.size(), "host");
  const std::string path = run.mpi_path.empty() ? "" : " (" + run.mpi_path + ")";
  return printable(fmt::format("{}{}, {}{}, {:.1f} s\n", run.mpi_library, path,
                               counted(run.ranks, "rank"), hosts, run.seconds));
}

}  // namespace

bool restates_a_finding(const CaseResult& result, const Report& report) {
  return result.status == Status::fail &&
         std::ranges::count(report.findings, result.message, &Finding::message) > 0;
}

std::string status_label(Status status, bool colour) {
  int code = kDim;
  if (status == Status::pass) code = kGreen;
  if (fails_run(status, true)) code = fails_run(status, false) ? kRed : kYellow;
  return painted(fmt::format("{:<11}", name(status)), code, colour);
}

std::string render_console(const Report& report, bool colour) {
  std::string out = benchmark_tables(report);
  for (const Status status : {Status::crash, Status::timeout, Status::fail, Status::error}) {
    out += cases_with(report, status, colour);
  }
  out += findings_with(report, Severity::error, colour);
  out += cases_with(report, Status::not_run, colour);
  out += findings_with(report, Severity::warning, colour);
  out += cases_with(report, Status::warn, colour);
  out += known_defects(report, colour);
  out += findings_with(report, Severity::info, colour);
  out += cases_with(report, Status::unsupported, colour);
  out += cases_with(report, Status::skip, colour);
  out += notes(report);
  if (!out.empty()) out += '\n';

  const Verdict result = verdict(report);
  const int code = result == Verdict::good ? kGreen : (result == Verdict::bad ? kRed : kYellow);
  return out + job_line(report.run) + painted(headline(report), code, colour) + '\n';
}

}  // namespace commtest::report
