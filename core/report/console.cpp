#include "core/report/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/report/acceptance.hpp"
#include "core/report/benchmark_tables.hpp"
#include "core/report/causes.hpp"
#include "core/report/message.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

constexpr int kRed = 31;
constexpr int kGreen = 32;
constexpr int kYellow = 33;
constexpr int kDim = 2;
constexpr std::size_t kTallyWidth = 96;
constexpr int kMostInFull = 3;  // known defects or warnings, in a summary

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

using Results = std::vector<const CaseResult*>;

Results cases_with(const Report& report, Status status) {
  Results results;
  for (const auto& result : report.cases) {
    if (result.status == status && !restates_a_finding(result, report)) results.push_back(&result);
  }
  return results;
}

std::string whole_message(const CaseResult& result) { return result.message; }
std::string first_line(const CaseResult& result) {
  return result.message.substr(0, result.message.find('\n'));
}

// Cases with the same key share an entry, which describes the first.
using Describe = std::string (*)(const CaseResult&);
std::string grouped(const Results& results, bool colour, Describe key = whole_message,
                    Describe describe = whole_message) {
  std::vector<Results> groups;
  std::map<std::string, std::size_t> places;
  for (const CaseResult* result : results) {
    const auto [place, first] = places.try_emplace(key(*result), groups.size());
    (first ? groups.emplace_back() : groups[place->second]).push_back(result);
  }
  std::string out;
  for (const Results& group : groups) {
    out += fmt::format("{} {}\n{}", status_label(group.front()->status, colour), some_ids(group),
                       indented(describe(*group.front())));
  }
  return out;
}

std::string without_stack_frames(const std::string& text) {
  std::vector<std::string> kept = split_at('\n', text);
  std::erase_if(kept, is_stack_frame);
  return fmt::format("{}", fmt::join(kept, "\n"));
}

std::string cause_entry(const Cause& cause, bool colour) {
  const CaseResult& first = *cause.cases.front();
  std::string text = without_stack_frames(message_of(std::vector{*cause.example}));
  if (cause.problems > 1) {
    text += fmt::format("\nand {} {}", counted(cause.problems - 1, "more problem"),
                        cause.common.empty() ? "like it" : cause.common);
  }
  if (first.runs > 1)
    text += fmt::format("\nfailed in {} of {} runs", first.failed_runs, first.runs);
  if (!first.rerun.empty()) text += "\nrerun: " + first.rerun;
  return fmt::format("{} {}\n{}", status_label(cause.example->status, colour),
                     some_ids(cause.cases), indented(text));
}

std::string failures(const Report& report, Detail detail, bool colour) {
  Results by_cause;
  Results by_message;
  for (const Status status : {Status::crash, Status::timeout, Status::fail, Status::error}) {
    for (const CaseResult* result : cases_with(report, status)) {
      const bool has_cause =
          detail == Detail::summary && std::ranges::any_of(result->problems, is_new);
      (has_cause ? by_cause : by_message).push_back(result);
    }
  }
  std::string out;
  for (const Cause& cause : causes_in(by_cause)) out += cause_entry(cause, colour);
  return out + grouped(by_message, colour);
}

std::string tally(const std::string& label, const std::string& heading,
                  const std::set<std::string>& names) {
  std::vector<std::string> lines = {""};
  for (const std::string& word : names) {
    if (!lines.back().empty() && lines.back().size() + word.size() >= kTallyWidth)
      lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return fmt::format("{} {}; --verbose says more\n{}", label, heading,
                     indented(fmt::format("{}", fmt::join(lines, "\n"))));
}

std::string warnings(const Report& report, bool in_full, bool colour) {
  const Results results = cases_with(report, Status::warn);
  if (in_full || results.size() <= kMostInFull) return grouped(results, colour);
  std::set<std::string> ids;
  for (const CaseResult* result : results) ids.insert(result->id);
  return tally(status_label(Status::warn, colour),
               counted(ids.size(), "case") + " met legal but surprising behaviour", ids);
}

std::string reasons(const CaseResult& result) {
  std::vector<std::string> lines;
  for (const auto& defect : result.known) {
    lines.push_back(fmt::format("{}{}: {}{}{}", defect.id,
                                defect.intermittent ? " (intermittent)" : "", defect.reason,
                                defect.link.empty() ? "" : " ", defect.link));
  }
  if (result.trials.blocked > 0)
    lines.push_back(counted(result.trials.blocked, "trial") + " blocked");
  if (result.runs > 1)
    lines.push_back(fmt::format("in {} of {} runs", result.failed_runs, result.runs));
  return lines.empty() ? result.message : fmt::format("{}", fmt::join(lines, "\n"));
}

std::string known_defects(const Report& report, bool in_full, bool colour) {
  const Results results = cases_with(report, Status::known);
  std::set<std::string> ids;
  for (const CaseResult* result : results) {
    for (const auto& defect : result->known) ids.insert(defect.id);
  }
  if (in_full || ids.size() <= kMostInFull) return grouped(results, colour, reasons, reasons);
  return tally(status_label(Status::known, colour),
               fmt::format("{} of this library, in {}", counted(ids.size(), "defect"),
                           counted(results.size(), "case")),
               ids);
}

// An older library lacks dozens of calls.
std::string unsupported(const Report& report, bool in_full, bool colour) {
  Results results = cases_with(report, Status::unsupported);
  if (in_full) return grouped(results, colour);
  const auto lacks_call = [](const CaseResult* result) {
    return glob_matches("* has no MPI*_*", result->message);
  };
  std::set<std::string> calls;
  for (const CaseResult* result : results) {
    if (lacks_call(result)) calls.insert(result->message.substr(result->message.rfind(' ') + 1));
  }
  const std::size_t count = calls.size() > kMostInFull ? std::erase_if(results, lacks_call) : 0;
  return (count == 0
              ? ""
              : tally(status_label(Status::unsupported, colour),
                      counted(count, "case") + " need calls that this library lacks", calls)) +
         grouped(results, colour, first_line);
}

// Empty if they are few enough to be given in full.
std::string fixed_tally(const Report& report, bool colour) {
  std::set<std::string> ids;
  for (const Finding& finding : report.findings) {
    if (finding.kind == kFixed) ids.insert(finding.message.substr(0, finding.message.find(' ')));
  }
  if (ids.size() <= kMostInFull) return "";
  return tally(painted(fmt::format("{:<11}", kFixed), kGreen, colour),
               counted(ids.size(), "case") + " no longer show problems of the baseline", ids);
}

std::string findings_with(const Report& report, Severity severity, bool colour,
                          std::string_view except_kind = "") {
  const int code =
      severity == Severity::error ? kRed : (severity == Severity::warning ? kYellow : kDim);
  std::string out;
  for (const auto& finding : report.findings) {
    if (finding.severity != severity || finding.kind == except_kind) continue;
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

std::string suite_lines(const Report& report) {
  std::map<std::string, std::vector<Status>> suites;
  for (const auto& result : report.cases) suites[result.suite].push_back(result.status);
  std::string out;
  if (suites.size() == 1) return out;  // the verdict has the same counts
  for (const auto& [suite, statuses] : suites)
    out += printable(fmt::format("{:<11} {}\n", suite, fmt::join(status_counts(statuses), ", ")));
  return out;
}

std::string trial_line(const Report& report) {
  harness::TrialCounts all;
  for (const CaseResult& result : report.cases) all.add(result.trials);
  if (all.total() == all.run) return "";
  return fmt::format("{:<11} {} run, {} blocked by known defects, {} not reached\n", "trials",
                     all.run, all.blocked, all.not_reached);
}

std::string job_line(const Run& run) {
  if (run.ranks == 0 || run.mpi_library.empty()) return "";
  const std::string hosts = run.hosts.empty() ? "" : " on " + counted(run.hosts.size(), "host");
  const std::string path = run.mpi_path.empty() ? "" : " (" + run.mpi_path + ")";
  return printable(fmt::format("{}{}, {}{}, {:.1f} s\n", run.mpi_library, path,
                               counted(run.ranks, "rank"), hosts, run.seconds));
}

std::string complaint_lines(const Report& report, bool colour) {
  std::string out;
  for (const Finding* finding : complaints_in_order(report)) {
    const bool is_error = finding->severity == Severity::error;
    out += fmt::format(
        "{} {}\n",
        painted(fmt::format("{:<11}", name(finding->severity)), is_error ? kRed : kYellow, colour),
        printable(finding->message.substr(0, finding->message.find('\n'))));
  }
  return out;
}

std::string tickets(const Report& report, bool all) {
  std::string out;
  int count = 0;
  for (const Finding* finding : complaints_in_order(report)) {
    const std::string ticket = extra_text(*finding, kTicket);
    if (!all && !fails_run(*finding, report.run.strict)) continue;
    if (!all && ++count > kMostInFull)
      return out + "The other tickets are in the files, or with --verbose\n";
    if (ticket.empty() && finding->message.find('\n') == std::string::npos) continue;
    out +=
        fmt::format("{:<11} {}\n{}", ticket.empty() ? "detail" : "ticket", printable(finding->kind),
                    indented(ticket.empty() ? finding->message : ticket));
  }
  return out;
}

// An operator's summary: the hosts first, and of the library only what fails the run.
std::string acceptance_summary(const Report& report, bool colour) {
  Report rest = report;
  const bool is_explained =
      std::ranges::count(report.findings, Severity::error, &Finding::severity) > 0;
  std::erase_if(rest.cases, [&](const CaseResult& result) {
    return result.suite == "host" || (is_explained && result.status == Status::fail &&
                                      (result.suite == "accept" || result.suite == "bench"));
  });
  std::string out = tickets(report, false) + failures(rest, Detail::summary, colour);
  out += grouped(cases_with(rest, Status::not_run), colour, first_line);
  if (report.run.strict) out += warnings(rest, false, colour) + known_defects(rest, false, colour);
  return out + findings_with(report, Severity::info, colour, "stale-known-issue") +
         benchmark_tables(report);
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

std::string render_console(const Report& report, Detail detail, bool colour) {
  const Verdict result = verdict(report);
  const int code = result == Verdict::good ? kGreen : (result == Verdict::bad ? kRed : kYellow);
  std::string last_line = painted(printable(headline(report)), code, colour) + '\n';
  std::string out = is_acceptance(report) ? painted(answer(report), code, colour) + '\n' : "";
  if (detail == Detail::verdict) return out + last_line;

  const bool everything = detail == Detail::everything;
  if (is_acceptance(report)) {
    out += complaint_lines(report, colour) + '\n';
    if (!everything) {
      return out + acceptance_summary(report, colour) + suite_lines(report) + job_line(report.run) +
             last_line;
    }
    out += tickets(report, true);
  }
  const Describe key = everything ? whole_message : first_line;
  out += benchmark_tables(report);
  out += failures(report, detail, colour);
  out += findings_with(report, Severity::error, colour);
  out += grouped(cases_with(report, Status::not_run), colour, key);
  out += findings_with(report, Severity::warning, colour);
  out += warnings(report, everything || report.run.strict, colour);
  out += known_defects(report, everything || report.run.strict, colour);
  const std::string fixed = everything ? "" : fixed_tally(report, colour);
  out += fixed + findings_with(report, Severity::info, colour, fixed.empty() ? "" : kFixed);
  out += unsupported(report, everything, colour);
  out += grouped(cases_with(report, Status::skip), colour, key);
  if (everything) out += notes(report);
  if (!out.empty()) out += '\n';
  return out + suite_lines(report) + trial_line(report) + job_line(report.run) + last_line;
}

}  // namespace commtest::report
