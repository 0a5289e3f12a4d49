#include "core/report/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/report/acceptance.hpp"
#include "core/report/benchmark_tables.hpp"
#include "core/report/blocks.hpp"
#include "core/report/coverage.hpp"
#include "core/report/defects.hpp"
#include "core/report/side_by_side.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

constexpr std::size_t kMostEntries = 8;
constexpr std::size_t kMostFencedLines = 60;
constexpr std::size_t kMostLineBytes = 1000;
constexpr std::size_t kImpactsInFull = 3;  // wrong data, crashes and hangs

std::string shortened(const std::string& line) {
  return line.size() <= kMostLineBytes ? line : line.substr(0, kMostLineBytes) + "...";
}

// For the inside of a line. An underscore within a word begins no emphasis, so MPI_Send stays as it
// is.
std::string escaped(const std::string& text) {
  const std::string line = one_line(shortened(text));
  const auto is_in_word = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  std::string out;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool is_special = std::string_view("\\`*[]<>|#&~@$").find(line[i]) != std::string::npos ||
                            (line[i] == '_' && !(is_in_word(i - 1) && is_in_word(i + 1))) ||
                            (i == 0 && std::ispunct(static_cast<unsigned char>(line[i])) != 0);
    if (is_special) out += '\\';
    out += line[i];
  }
  return out;
}

std::string fenced(const std::string& text, const char* language = "text") {
  std::vector<std::string> lines = split_at('\n', text);
  if (lines.size() > kMostFencedLines) {
    const std::size_t more = lines.size() - kMostFencedLines;
    lines.resize(kMostFencedLines);
    lines.push_back(fmt::format("... and {}", counted(more, "more line")));
  }
  // A command that is cut short may mean something else.
  if (std::string_view(language) != "sh") std::ranges::transform(lines, lines.begin(), shortened);
  const std::string body = printable(fmt::format("{}", fmt::join(lines, "\n")));
  std::string fence = "```";
  while (body.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", fence, language, body);
}

std::string heading(const std::string& title) { return fmt::format("### {}\n\n", escaped(title)); }

std::string paragraph(const std::string& text) {
  return text.empty() ? "" : escaped(text) + "\n\n";
}

std::string table_text(const Table& table) {
  const auto line = [](Row row) {
    std::ranges::transform(row, row.begin(), escaped);
    return fmt::format("| {} |\n", fmt::join(row, " | "));
  };
  std::string out = heading(table.title) + line(table.headings);
  for (std::size_t i = 0; i < table.headings.size(); ++i) out += "|---";
  out += "|\n";
  for (const Row& row : table.rows) out += line(row);
  return out + '\n';
}

// Each entry is a title and a text.
std::string entries(const char* title,
                    const std::vector<std::pair<std::string, std::string>>& all) {
  if (all.empty()) return "";
  std::string out = heading(title);
  for (std::size_t i = 0; i < std::min(all.size(), kMostEntries); ++i)
    out += fmt::format("#### {}\n\n{}", escaped(all[i].first), fenced(all[i].second));
  if (all.size() > kMostEntries)
    out += paragraph(fmt::format("The report has {} more.", all.size() - kMostEntries));
  return out;
}

std::string failed_part(const Report& report) {
  Blocks blocks = failures_by_cause(report);
  std::ranges::move(by_first_line(cases_with(report, Status::not_run)), std::back_inserter(blocks));
  if (report.run.strict)
    std::ranges::move(by_message(cases_with(report, Status::warn)), std::back_inserter(blocks));
  std::vector<std::pair<std::string, std::string>> all;
  for (const Block& block : blocks) {
    all.emplace_back(fmt::format("{}: {}", name(block.status), block.title()),
                     block.rerun.empty() ? block.text : block.text + "\nrerun: " + block.rerun);
  }
  return entries("Failures", all);
}

std::string findings_part(const Report& report) {
  std::vector<std::pair<std::string, std::string>> all;
  for (const Finding* finding : complaints_in_order(report)) {
    const std::string ticket = extra_text(*finding, kTicket);
    all.emplace_back(fmt::format("{}: {}", name(finding->severity), finding->kind),
                     ticket.empty() ? finding->message : ticket);
  }
  return entries("Findings", all);
}

std::string defects_part(const Report& report, const Defects& defects) {
  std::string out;
  for (const std::string& line : defects_preface(report)) out += paragraph(line);
  for (const ImpactGroup& group : by_impact(defects)) {
    if (group.defects.empty() ||
        (gravity_rank(group.defects.front()) >= kImpactsInFull && defects.size() > kMostEntries)) {
      out += paragraph(group.heading() + '.');
      continue;
    }
    Table table = {group.heading(), {"What goes wrong", "Remedy", "Id"}};
    for (const KnownDefect& defect : group.defects)
      table.rows.push_back({defect.reason, remedy_of(defect), defect.id});
    out += table_text(table);
  }
  return out;
}

std::string coverage_part(const Report& report) {
  std::string out;
  Table suites = {"Suites", {"Suite", "Cases"}};
  for (const auto& [suite, counts] : suite_counts(report)) suites.rows.push_back({suite, counts});
  if (suites.rows.size() > 1) out += table_text(suites);
  const std::vector<std::string> lines = not_tested(report);
  if (lines.empty()) return out;
  out += heading("Not tested");
  for (const std::string& line : lines) out += fmt::format("- {}\n", escaped(line));
  return out + '\n';
}

}  // namespace

std::string render_markdown(const Report& report) {
  std::string out = fmt::format("## commtest {}\n\n", escaped(headline(report)));
  if (is_acceptance(report)) out += paragraph(answer(report));
  out += paragraph(job_text(report.run)) + paragraph(side_by_side_conclusion(report));
  if (report.run.ranks == 0 && !report.run.command.empty() && !report.extra.contains(kSideBySide))
    out += fenced(report.run.command);
  out += findings_part(report) + failed_part(report);
  if (std::string tables = benchmark_tables(report); !tables.empty()) {
    tables.pop_back();
    out += heading("Measurements") + fenced(tables);
  }
  const Defects defects = defects_in(report);
  out += defects_part(report, defects);
  for (const Table& table : side_by_side_tables(report)) out += table_text(table);
  out += coverage_part(report);
  if (const auto advice = advice_for(report.run.mpi_library, defects); !advice.empty())
    out += heading("What to do") + fenced(fmt::format("{}", fmt::join(advice, "\n")), "sh");
  out.pop_back();
  return out;
}

}  // namespace commtest::report
