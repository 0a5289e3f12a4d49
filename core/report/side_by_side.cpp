#include "core/report/side_by_side.hpp"

#include <fmt/format.h>

#include "core/report/defects.hpp"
#include "core/support/json_fields.hpp"

namespace commtest::report {
namespace {

JsonFields fields_of(const Report& report) {
  return {report.extra.at(kSideBySide), fmt::format("the report's /{}", kSideBySide)};
}

Row row_of(std::string subject, JsonFields& entry, const Row& headings) {
  Row row = entry.required<Row>("cells");
  row.insert(row.begin(), std::move(subject));
  if (row.size() != headings.size()) throw entry.error("cells", "expected one for each library");
  return row;
}

Table runs_table(std::vector<JsonFields> libraries) {
  Table table = {"Runs", {""}, {{"verdict"}, {"ranks"}, {"hosts"}}};
  for (JsonFields& library : libraries) {
    table.headings.push_back(library.required<std::string>("name"));
    table.rows[0].push_back(library.required<std::string>("verdict"));
    table.rows[1].push_back(std::to_string(library.required<int>("ranks")));
    table.rows[2].push_back(std::to_string(library.required<int>("hosts")));
  }
  for (const std::string& impact : impact_names()) {
    Row& row = table.rows.emplace_back(Row{impact_title(impact)});
    for (JsonFields& library : libraries)
      row.push_back(std::to_string(library.object("defects").required<int>(impact.c_str())));
  }
  return table;
}

}  // namespace

std::vector<Table> side_by_side_tables(const Report& report) {
  if (!report.extra.contains(kSideBySide)) return {};
  JsonFields fields = fields_of(report);
  std::vector<Table> tables = {runs_table(fields.objects("libraries"))};
  const Row headings = tables.front().headings;
  tables.push_back({"Suites", headings});
  for (JsonFields& suite : fields.objects("suites"))
    tables.back().rows.push_back(row_of(suite.required<std::string>("name"), suite, headings));
  for (JsonFields& defect : fields.objects("defects")) {
    std::string title = impact_title(defect.required<std::string>("impact"));
    if (defect.has("touches_program"))
      title += defect.required<bool>("touches_program") ? ": can meet" : ": does not call";
    if (tables.back().title != title) tables.push_back({title, headings});
    tables.back().rows.push_back(
        row_of(fmt::format("{} [{}]", defect.required<std::string>("reason"),
                           defect.required<std::string>("id")),
               defect, headings));
  }
  return tables;
}

std::string side_by_side_conclusion(const Report& report) {
  if (!report.extra.contains(kSideBySide)) return "";
  return fields_of(report).required<std::string>("conclusion");
}

}  // namespace commtest::report
