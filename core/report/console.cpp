#include "core/report/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/report/acceptance.hpp"
#include "core/report/benchmark_tables.hpp"
#include "core/report/blocks.hpp"
#include "core/report/console_defects.hpp"
#include "core/report/coverage.hpp"
#include "core/report/paint.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

constexpr int kScreenLines = 57;  // of 60, since a slow run has told of its progress
constexpr int kMostLinesOfFailures = 30;
constexpr std::size_t kTallyWidth = 96;
constexpr std::size_t kSuiteWidth = 56;
constexpr std::size_t kMostSuitesInOneColumn = 4;
constexpr int kMostInFull = 3;  // warnings, tickets or findings of a kind, in a summary
constexpr const char* kStale = "stale-known-issue";

std::string indented(std::string_view text) {
  std::string result = "    ";
  for (const char letter : printable(text))
    result += letter == '\n' ? "\n    " : std::string(1, letter);
  return result + "\n";
}

int lines_in(const std::string& text) { return static_cast<int>(std::ranges::count(text, '\n')); }

std::string label(std::string_view word, Colour code, bool colour) {
  return painted(fmt::format("{:<11}", word), code, colour);
}

std::string block_lines(const Blocks& blocks, bool colour, int room = kAnyLines) {
  std::string out;
  for (const Block& block : blocks) {
    const std::string lines = fmt::format(
        "{} {}\n{}{}", status_label(block.status, colour), printable(block.title()),
        indented(block.text), block.rerun.empty() ? "" : indented("rerun: " + block.rerun));
    room -= lines_in(lines);
    if (room < 0 && !out.empty()) {
      return out + fmt::format("{} more, such as in {}; --verbose has them all\n",
                               &blocks.back() - &block + 1, printable(block.cases.front()->id));
    }
    out += lines;
  }
  return out;
}

std::string warnings(const Report& report, bool in_full, bool colour) {
  const Results results = cases_with(report, Status::warn);
  if (in_full || (results.size() <= kMostInFull && defects_in(report).size() <= kMostInFull))
    return block_lines(by_message(results), colour);
  if (results.empty()) return "";
  return fmt::format("{} {} met legal but surprising behaviour; --verbose says more\n",
                     status_label(Status::warn, colour), counted(results.size(), "case"));
}

// Each case with the ids of its defects.
std::string known_cases(const Report& report, bool colour) {
  Blocks blocks;
  for (const CaseResult* result : cases_with(report, Status::known)) {
    std::vector<std::string> parts;
    for (const auto& defect : result->known) parts.push_back(defect.id);
    if (result->trials.blocked > 0)
      parts.push_back(counted(result->trials.blocked, "trial") + " blocked");
    if (result->runs > 1)
      parts.push_back(fmt::format("in {} of {} runs", result->failed_runs, result->runs));
    const std::string text =
        parts.empty() ? result->message : fmt::format("{}", fmt::join(parts, ", "));
    const auto same = std::ranges::find(blocks, text, &Block::text);
    (same == blocks.end() ? blocks.emplace_back(Block{Status::known, {}, text}) : *same)
        .cases.push_back(result);
  }
  return block_lines(blocks, colour);
}

std::string baseline_line(const Report& report, bool colour) {
  const auto count = std::ranges::count_if(report.cases, [](const CaseResult& result) {
    return std::ranges::count(result.known, kBaselineIssue, &KnownDefect::id) > 0;
  });
  if (count == 0) return "";
  return fmt::format("{} {} as {}; --verbose says more\n", status_label(Status::known, colour),
                     counted(count, "case") + (count == 1 ? " fails" : " fail"),
                     report.extra.contains(kNight) ? "was accepted"
                     : report.extra.contains("ab") ? "on the base side"
                                                   : "in the baseline");
}

std::string findings_with(const Report& report, Severity severity, bool colour,
                          const std::set<std::string>& except_kinds = {}) {
  const Colour code = severity == Severity::error     ? Colour::red
                      : severity == Severity::warning ? Colour::yellow
                                                      : Colour::dim;
  std::string out;
  for (const auto& finding : report.findings) {
    if (finding.severity != severity || except_kinds.contains(finding.kind)) continue;
    out += fmt::format("{} {}\n{}", label(name(severity), code, colour), printable(finding.kind),
                       indented(finding.message));
  }
  return out;
}

// The findings that fail nothing. Where there are many of these two kinds, they are only counted.
std::string remarks(const Report& report, bool colour) {
  std::set<std::string> tallied;
  std::string out;
  std::set<std::string> ids;
  for (const Finding& finding : report.findings) {
    if (finding.kind == kFixed) ids.insert(finding.message.substr(0, finding.message.find(' ')));
  }
  if (ids.size() > kMostInFull) {
    tallied.insert(kFixed);
    out += fmt::format("{} {} no longer show problems of the baseline; --verbose says more\n",
                       label(kFixed, Colour::green, colour), counted(ids.size(), "case"));
    for (const std::string& line : wrapped(some_names({ids.begin(), ids.end()}), kTallyWidth))
      out += indented(line);
  }
  const auto stale = std::ranges::count(report.findings, kStale, &Finding::kind);
  if (stale > kMostInFull || (stale > 0 && defects_in(report).size() > kMostInFull)) {
    tallied.insert(kStale);
    out += fmt::format("{} {} did not show in this run; --verbose says more\n",
                       label("info", Colour::dim, colour), counted(stale, "known defect"));
  }
  return out + findings_with(report, Severity::info, colour, tallied);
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

std::string not_tested_lines(const Report& report, bool colour) {
  std::string out;
  for (const std::string& entry : not_tested(report)) out += indented(entry).substr(2);
  return out.empty() ? out : painted("Not tested", Colour::bold, colour) + '\n' + out;
}

std::string suite_lines(const Report& report) {
  std::vector<std::string> lines;
  for (const auto& [suite, counts] : suite_counts(report))
    lines.push_back(one_line(fmt::format("{:<11} {}", suite, counts)));
  if (lines.size() < 2) return "";  // the verdict has the same counts
  const std::size_t rows =
      lines.size() > kMostSuitesInOneColumn ? (lines.size() + 1) / 2 : lines.size();
  for (std::size_t i = rows; i < lines.size(); ++i)
    lines[i - rows] = fmt::format("{:<{}}  {}", lines[i - rows], kSuiteWidth, lines[i]);
  lines.resize(rows);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string job_line(const Run& run) {
  const std::string text = job_text(run);
  return text.empty() ? text : one_line(text) + '\n';
}

std::string complaint_lines(const Report& report, bool colour) {
  std::string out;
  for (const Finding* finding : complaints_in_order(report)) {
    const Colour code = finding->severity == Severity::error ? Colour::red : Colour::yellow;
    out += fmt::format("{} {}\n", label(name(finding->severity), code, colour),
                       printable(first_line(finding->message)));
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
  std::string out = tickets(report, false);
  out += block_lines(failures_by_cause(rest), colour, kMostLinesOfFailures);
  out += block_lines(by_first_line(cases_with(rest, Status::not_run)), colour);
  if (report.run.strict) {
    out += warnings(rest, false, colour);
    out += defect_lines(defects_preface(rest), defects_in(rest), kScreenLines / 2, colour);
  }
  return out + findings_with(report, Severity::info, colour, {kStale}) + benchmark_tables(report);
}

// Those that are not empty, with a blank line between.
std::string paragraphs(std::vector<std::string> parts) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "\n"));
}

// What is new or fails the run.
std::string news(const Report& report, bool in_full, bool colour) {
  const Results not_run = cases_with(report, Status::not_run);
  return (in_full ? block_lines(every_failure(report), colour)
                  : block_lines(failures_by_cause(report), colour, kMostLinesOfFailures)) +
         findings_with(report, Severity::error, colour) +
         block_lines(in_full ? by_message(not_run) : by_first_line(not_run), colour) +
         findings_with(report, Severity::warning, colour);
}

std::string lesser_things(const Report& report, bool in_full, bool colour) {
  std::string out = warnings(report, in_full || report.run.strict, colour);
  if (!in_full) return out + baseline_line(report, colour) + remarks(report, colour);
  out += known_cases(report, colour) + findings_with(report, Severity::info, colour);
  for (const Status status : {Status::unsupported, Status::skip})
    out += block_lines(by_message(cases_with(report, status)), colour);
  return out + notes(report);
}

std::string run_summary(const Report& report, bool in_full, bool colour) {
  const std::string& library = report.run.mpi_library;
  const Defects defects = defects_in(report);
  const std::string first = news(report, in_full, colour);
  const std::string last = paragraphs(
      {lesser_things(report, in_full, colour) + not_tested_lines(report, colour),
       side_by_side_lines(report, in_full, colour) + suite_lines(report) + job_line(report.run),
       advice_lines(library, defects, colour)});
  const std::string tables = benchmark_tables(report);
  const int room = kScreenLines - lines_in(tables + first + last) - (first.empty() ? 2 : 3);
  return tables + paragraphs({first,
                              defect_lines(defects_preface(report), defects,
                                           in_full ? kAnyLines : room, colour),
                              last});
}

}  // namespace

std::string status_label(Status status, bool colour) {
  Colour code = Colour::dim;
  if (status == Status::pass) code = Colour::green;
  if (fails_run(status, true)) code = fails_run(status, false) ? Colour::red : Colour::yellow;
  return label(name(status), code, colour);
}

std::string render_defects(const std::string& library, const Defects& defects,
                           const std::vector<CheckedProgram>& programs, bool colour) {
  return paragraphs(
      {defect_lines(defects_preface(library, defects, programs), defects, kAnyLines, colour),
       advice_lines(library, defects, colour)});
}

std::string render_console(const Report& report, Detail detail, bool colour) {
  const Tone tone = tone_of(report);
  const Colour code = tone == Tone::good  ? Colour::green
                      : tone == Tone::bad ? Colour::red
                                          : Colour::yellow;
  const std::string last_line = painted(one_line(headline(report)), code, colour) + '\n';
  const bool everything = detail == Detail::everything;
  std::string out;
  if (is_acceptance(report)) {
    const bool is_good = verdict(report) == Verdict::good;
    out = painted(answer(report), is_good ? Colour::green : code, colour) + '\n';
  }
  if (detail == Detail::verdict) return out + last_line;

  if (is_acceptance(report)) {
    out += complaint_lines(report, colour) + '\n';
    if (!everything) {
      return out + acceptance_summary(report, colour) + suite_lines(report) + job_line(report.run) +
             last_line;
    }
    out += tickets(report, true);
  }
  return out + run_summary(report, everything, colour) + last_line;
}

}  // namespace commtest::report
