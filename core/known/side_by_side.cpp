#include "core/known/side_by_side.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/report/defects.hpp"
#include "core/report/side_by_side.hpp"
#include "core/support/errors.hpp"

namespace commtest::known {
namespace {

using report::CaseResult;
using report::KnownDefect;
using report::Status;

constexpr const char* kNotThisTime = "not this time";

struct Column {
  std::string name;
  const report::Report& report;
  std::map<std::string, const CaseResult*> cases;  // those that tested the library
  report::Defects defects;

  harness::JobSize size() const {
    return {report.run.ranks, static_cast<int>(report.run.hosts.size())};
  }
  bool tested(const std::string& id) const {
    return cases.contains(id) && report::was_tested(cases.at(id)->status);
  }
};

// Where a defect showed, in all of the reports.
struct Showing {
  KnownDefect defect;
  std::map<std::string, std::set<std::string>> calls;  // by the case
  std::vector<harness::JobSize> jobs;
  const Issue* record = nullptr;  // if it is built in
};

Column column_of(const StoredReport& stored, const std::vector<StoredReport>& all) {
  const report::Report& report = stored.report;
  Column column = {report.run.mpi_library, report, {}, defects_in(report)};
  for (const CaseResult& result : report.cases) {
    if (!is_self_test(result, report.run)) column.cases[result.id] = &result;
  }
  if (column.cases.empty() || !report.benchmarks.empty() || column.name.empty()) {
    throw UsageError(fmt::format(
        "{} is not the report of a run of the suites on a library, and only those are set side by "
        "side; `commtest compare` takes timings",
        stored.path));
  }
  const auto title_of = [](const StoredReport& one) { return one.report.run.mpi_library; };
  if (std::ranges::count(all, column.name, title_of) > 1) column.name += " in " + stored.path;
  return column;
}

std::vector<Showing> showings_in(const std::vector<Column>& columns, const Issues& records) {
  std::map<std::string, Showing> by_id;
  for (const Column& column : columns) {
    for (const KnownDefect& defect : column.defects) {
      Showing& showing = by_id.try_emplace(defect.id, Showing{defect}).first->second;
      const auto record = std::ranges::find(records, defect, &Issue::defect);
      if (record != records.end()) showing.record = &*record;
      showing.jobs.push_back(column.size());
      for (const auto& [id, result] : column.cases) {
        if (std::ranges::count(result->known, defect) == 0) continue;
        std::set<std::string>& calls = showing.calls[id];
        for (const harness::Problem& problem : result->problems) {
          if (problem.known_issue == defect.id) calls.merge(problem.values_of(harness::kCall));
        }
      }
    }
  }
  std::vector<Showing> all;
  all.reserve(by_id.size());
  for (auto& entry : by_id) all.push_back(std::move(entry.second));
  std::ranges::stable_sort(all, {}, [](const Showing& showing) {
    return std::pair(!showing.defect.touches_program.value_or(true), gravity_rank(showing.defect));
  });
  return all;
}

bool could_show(const Showing& showing, const Column& column) {
  if (showing.record != nullptr) {
    return showing.record->expected.shows_in(column.size()) &&
           showing.record->shows_under(report::forced_algorithms(column.report.run));
  }
  return std::ranges::any_of(showing.jobs, [&](harness::JobSize job) {
    return job.ranks == column.size().ranks && job.hosts == column.size().hosts;
  });
}

bool may_come_and_go(const Showing& showing, const Column& column) {
  if (showing.record == nullptr || !showing.record->defect.intermittent) return false;
  Issue applied = *showing.record;
  applied.apply_to(library_of(column.report.run));
  return applied.standing == Standing::holds && applied.is_due;
}

// Whether this problem of another defect spoilt or blocked trials in which the defect would show.
bool may_hide(const harness::Problem& problem, const std::string& case_id, const Showing& showing) {
  const std::set<std::string> calls = problem.values_of(harness::kCall);
  const bool is_in_same_call =
      std::ranges::find_first_of(calls, showing.calls.at(case_id)) != calls.end();
  if (problem.ended_job()) return is_in_same_call || problem.function.empty();
  if (!is_in_same_call || showing.record == nullptr) return is_in_same_call;
  const auto may_fit = [&](const auto& argument) {
    const std::set<std::string> values = problem.values_of(argument.first);
    return values.contains(harness::kFurtherValues) || std::ranges::any_of(values, argument.second);
  };
  return std::ranges::any_of(
      showing.record->expected.trials, [&](const harness::TrialPattern& pattern) {
        return pattern.concerns(case_id) && std::ranges::all_of(pattern.arguments, may_fit);
      });
}

std::string defect_cell(const Showing& showing, const Column& column) {
  if (std::ranges::count(column.defects, showing.defect) > 0) return report::kHasDefect;
  std::string cell = report::kPasses;
  bool is_whole = could_show(showing, column);
  for (const std::string& id : showing.calls | std::views::keys) {
    is_whole = is_whole && column.tested(id);
    if (!column.tested(id)) continue;
    const CaseResult& result = *column.cases.at(id);
    if (result.status > Status::known) return report::kFails;
    for (const harness::Problem& problem : result.problems) {
      if (!problem.known_issue.empty() && may_hide(problem, id, showing)) cell = "other defect";
    }
  }
  if (!is_whole) return report::kNotTested;
  return cell == report::kPasses && may_come_and_go(showing, column) ? kNotThisTime : cell;
}

std::string suite_cell(const std::set<std::string>& ids, const Column& column) {
  int untested = 0;
  int failed = 0;
  std::set<std::string> defects;
  for (const std::string& id : ids) {
    if (!column.tested(id)) {
      ++untested;
      continue;
    }
    const CaseResult& result = *column.cases.at(id);
    if (result.status > Status::known) ++failed;
    for (const KnownDefect& defect : result.known) defects.insert(defect.id);
  }
  if (untested == std::ssize(ids)) return report::kNotTested;
  const std::string cell = failed > 0        ? fmt::format("{} {}", report::kFails, failed)
                           : defects.empty() ? report::kPasses
                                             : counted(defects.size(), "defect");
  return untested == 0 ? cell : fmt::format("{}; {} untested", cell, counted(untested, "case"));
}

// By impact, the gravest first, so that the lesser of two such lists is the better library.
std::vector<int> counts_of(const Column& column,
                           const std::function<bool(const KnownDefect&)>& counts) {
  std::vector<int> by_rank(report::impact_names().size() + 1);
  for (const KnownDefect& defect : column.defects) {
    if (defect.touches_program.value_or(true) && counts(defect)) ++by_rank[gravity_rank(defect)];
  }
  return by_rank;
}

Json describe(const Column& column, const std::string& path) {
  const std::vector<int> counts = counts_of(column, [](const KnownDefect&) { return true; });
  Json json = {{"name", column.name},
               {"file", path},
               {"verdict", name(verdict(column.report))},
               {"ranks", column.size().ranks},
               {"hosts", column.size().hosts}};
  for (std::size_t i = 0; i < report::impact_names().size(); ++i)
    json["defects"][report::impact_names()[i]] = counts[i];
  return json;
}

bool has_only_recorded_problems(const report::Report& report) {
  return verdict(report) == report::Verdict::good &&
         std::ranges::none_of(report.cases, [](const CaseResult& result) {
           return std::ranges::count(result.known, report::kBaselineIssue, &KnownDefect::id) > 0;
         });
}

// A library must not win by having been tested less.
std::string conclusion_of(const std::vector<Column>& columns,
                          const std::set<std::string>& comparable, std::size_t defects) {
  constexpr std::size_t kGraveImpacts = 3;
  std::map<std::vector<int>, std::vector<std::string>> names;
  std::vector<std::string> unranked;
  for (const Column& column : columns) {
    std::vector<int> counts = counts_of(
        column, [&](const KnownDefect& defect) { return comparable.contains(defect.id); });
    counts.resize(kGraveImpacts);
    (has_only_recorded_problems(column.report) ? names[counts] : unranked).push_back(column.name);
  }
  std::string text = unranked.empty()
                         ? ""
                         : fmt::format("Not ranked, for problems that no record describes: {}.",
                                       fmt::join(unranked, ", "));
  if (columns.size() - unranked.size() < 2) return text;
  const auto& [counts, best] = *names.begin();
  return fmt::format(
      "{} of {} could be compared. Of those{}, {} {} the fewest grave ones (wrong data: {}, "
      "crashes: {}, hangs: {}).{}{}",
      comparable.size(), counted(defects, "defect"),
      columns.front().report.programs.empty() ? "" : " that the program can meet",
      fmt::join(best, " and "), best.size() == 1 ? "has" : "have", counts[0], counts[1], counts[2],
      text.empty() ? "" : " ", text);
}

}  // namespace

void set_side_by_side(const std::vector<StoredReport>& reports, const Issues& records,
                      report::Report& result) {
  std::vector<Column> columns;
  std::map<std::string, std::set<std::string>> suites;
  Json table = {
      {"libraries", Json::array()}, {"suites", Json::array()}, {"defects", Json::array()}};
  for (const StoredReport& stored : reports) {
    const Column& column = columns.emplace_back(column_of(stored, reports));
    table["libraries"].push_back(describe(column, stored.path));
    for (const auto& [id, one] : column.cases) suites[one->suite].insert(id);
    const std::string message = fmt::format("{}: {}", stored.path, headline(stored.report));
    if (verdict(stored.report) == report::Verdict::bad)
      result.findings.push_back({report::Severity::error, "failed-run", {}, message});
    if (verdict(stored.report) == report::Verdict::inconclusive)
      result.findings.push_back(report::inconclusive({}, message));
  }
  for (const auto& [suite, ids] : suites) {
    std::vector<std::string> cells;
    for (const Column& column : columns) cells.push_back(suite_cell(ids, column));
    table["suites"].push_back({{"name", suite}, {"cells", cells}});
  }
  std::set<std::string> comparable;
  for (const Showing& showing : showings_in(columns, records)) {
    const KnownDefect& defect = showing.defect;
    std::vector<std::string> cells;
    for (const Column& column : columns) cells.push_back(defect_cell(showing, column));
    if (std::ranges::count(cells, report::kNotTested) + std::ranges::count(cells, kNotThisTime) ==
        0)
      comparable.insert(defect.id);
    table["defects"].push_back({{"id", defect.id},
                                {"impact", defect.impact},
                                {"reason", defect.reason},
                                {"cells", cells}});
    if (defect.touches_program)
      table["defects"].back()["touches_program"] = *defect.touches_program;
  }
  table["conclusion"] = conclusion_of(columns, comparable, table["defects"].size());
  result.extra[report::kSideBySide] = std::move(table);
}

}  // namespace commtest::known
