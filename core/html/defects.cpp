#include "core/report/defects.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/html/sections.hpp"
#include "core/report/coverage.hpp"
#include "core/report/side_by_side.hpp"
#include "core/support/text.hpp"

namespace commtest::html {
namespace {

void add_defect_list(Element parent, const report::Defects& defects) {
  const Element list = parent.add("ul", "", "defects");
  for (const report::KnownDefect& defect : defects) {
    const Element item = list.add("li", defect.reason + ' ');
    if (const std::string remedy = remedy_of(defect); !remedy.empty())
      item.add("b", remedy, "good");
    const Element facts = item.add("small", "", "faint");
    facts.add("code", defect.id);
    if (!defect.workaround.empty())
      facts.write(" · ").add("code", report::export_line(defect.workaround));
    if (!defect.link.empty()) facts.write(" · ").write(defect.link);
  }
}

const char* class_of_cell(const std::string& text) {
  if (text == report::kHasDefect || text.starts_with("fail")) return "bad";
  if (text == report::kPasses) return "good";
  return text == report::kNotTested ? "faint" : "";
}

}  // namespace

void add_defects(Element body, const report::Report& report) {
  const report::Defects defects = defects_in(report);
  const std::string& library = report.run.mpi_library;
  if (!defects.empty()) body.add("h2", "What this library gets wrong");
  for (const std::string& line : defects_preface(report)) body.add("p", line);
  for (const report::ImpactGroup& group : report::by_impact(defects)) {
    body.add("h3", group.heading(), group.impact == report::kWrongData ? "bad" : "warn");
    if (!group.defects.empty()) add_defect_list(body, group.defects);
    if (!group.not_called.empty())
      add_defect_list(body.folded("Those that it does not call"), group.not_called);
  }
  if (const auto advice = report::advice_for(library, defects); !advice.empty()) {
    body.add("h2", "What to do");
    body.add("pre", fmt::format("{}", fmt::join(advice, "\n")), "ticket");
  }
}

void add_not_tested(Element body, const report::Report& report) {
  const std::vector<std::string> lines = not_tested(report);
  if (lines.empty()) return;
  body.add("h2", "Not tested");
  const Element list = body.add("ul");
  for (const std::string& line : lines) list.add("li", line);
}

void add_side_by_side(Element body, const report::Report& report) {
  for (const report::Table& table : side_by_side_tables(report)) {
    body.add("h2", table.title);
    const Element rows = body.table(table.headings, "libraries");
    for (const report::Row& cells : table.rows) {
      const Element row = rows.add("tr");
      for (const std::string& cell : cells)
        row.cell(cell, &cell == &cells.front() ? "" : class_of_cell(cell));
    }
  }
}

}  // namespace commtest::html
