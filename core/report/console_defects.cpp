#include "core/report/console_defects.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/report/paint.hpp"
#include "core/report/side_by_side.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

std::string defect_line(const KnownDefect& defect, const char* mark, bool colour) {
  const std::string remedy = one_line(remedy_of(defect));
  return fmt::format("  {}{} {}{}\n", mark, one_line(defect.reason),
                     remedy.empty() ? "" : painted(remedy, Colour::green, colour) + ' ',
                     painted('[' + one_line(defect.id) + ']', Colour::dim, colour));
}

constexpr int kLinesForTheRest = 4;

// What the screen has no room for is still named by its calls.
std::string rest_lines(std::span<const KnownDefect> rest) {
  constexpr std::size_t kWidth = 116;
  std::vector<std::string> calls;
  for (const KnownDefect& defect : rest) {
    if (defect.functions.empty()) continue;
    const std::string call = one_line(defect.functions.front());
    if (std::ranges::count(calls, call) == 0) calls.push_back(call);
  }
  std::vector<std::string> lines =
      wrapped(fmt::format("and {} more{}{}", rest.size(), calls.empty() ? "" : ", in ",
                          fmt::join(calls, ", ")),
              kWidth);
  if (lines.size() > kLinesForTheRest) {
    lines.resize(kLinesForTheRest);
    lines.back() += " ...";
  }
  return fmt::format("  {}\n", fmt::join(lines, "\n    "));
}

// The subject comes last, since its length varies most.
std::string side_by_side_row(const Row& row, const std::vector<std::size_t>& widths, bool colour) {
  std::string line;
  for (std::size_t i = 1; i < row.size(); ++i) {
    const std::string cell = fmt::format("{:<{}}", one_line(row[i]), widths[i] + 2);
    const bool is_bad = row[i] == kHasDefect || row[i].starts_with(kFails);
    line += is_bad ? painted(cell, Colour::red, colour) : cell;
  }
  line += one_line(row.front());
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

}  // namespace

std::string defect_lines(const std::vector<std::string>& preface, const Defects& defects, int room,
                         bool colour) {
  const bool in_full = room == kAnyLines;
  std::string out;
  for (const std::string& line : preface) {
    out += one_line(line) + '\n';
    --room;
  }
  std::vector<std::string> counts;
  const std::vector<ImpactGroup> groups = by_impact(defects);
  for (const ImpactGroup& group : groups) {
    // One line is kept for the counts. Only the gravest impact is ever listed in part.
    const int fitting = room - 1 - (&group == &groups.back() && counts.empty() ? 0 : 1);
    const int count = static_cast<int>(group.defects.size());
    const int shown = count <= fitting            ? count
                      : &group == &groups.front() ? fitting - kLinesForTheRest
                                                  : 0;
    if (shown < 1 && !in_full && (count > 0 || fitting < 0)) {
      counts.push_back(group.heading() + '.');
      room = 0;
      continue;
    }
    out += painted(group.heading(), group.impact == kWrongData ? Colour::red : Colour::yellow,
                   colour) +
           '\n';
    for (int i = 0; i < shown; ++i) out += defect_line(group.defects[i], "", colour);
    if (shown < count) out += rest_lines(std::span(group.defects).subspan(shown));
    room = shown < count ? 0 : room - 1 - shown;
    if (!in_full) continue;
    for (const KnownDefect& defect : group.not_called)
      out += defect_line(defect, "does not call: ", colour);
  }
  if (!counts.empty()) out += fmt::format("{} --verbose lists them.\n", fmt::join(counts, " "));
  return out;
}

std::string advice_lines(const std::string& library, const Defects& defects, bool colour) {
  const std::vector<std::string> lines = advice_for(library, defects);
  if (lines.empty()) return "";
  return fmt::format("{}\n  {}\n", painted("What to do", Colour::bold, colour),
                     fmt::join(lines, "\n  "));
}

std::string side_by_side_lines(const Report& report, bool in_full, bool colour) {
  const std::vector<Table> tables = side_by_side_tables(report);
  if (tables.empty()) return "";
  std::vector<std::size_t> widths;
  for (const std::string& heading : tables.front().headings) widths.push_back(heading.size());
  for (const Table& table : tables) {
    for (const Row& row : table.rows) {
      for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string out;
  for (const Table& table : tables) {
    if (!in_full && table.title.ends_with("does not call")) continue;
    Row headings = table.headings;
    headings.front() = table.title;
    out += painted(side_by_side_row(headings, widths, false), Colour::bold, colour);
    for (const Row& row : table.rows) out += side_by_side_row(row, widths, colour);
    out += '\n';
  }
  return out + one_line(side_by_side_conclusion(report)) + '\n';
}

}  // namespace commtest::report
