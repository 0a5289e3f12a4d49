#include "core/nightly/night.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/report/causes.hpp"
#include "core/report/failures.hpp"
#include "core/report/json.hpp"
#include "core/support/files.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_struct.hpp"
#include "core/support/text.hpp"
#include "core/tracking/judgement.hpp"

namespace commtest::nightly {
namespace {

#define COMMTEST_FACTS                                                                          \
  series, name, good_nights, is_whole, ran_suites, new_failures, old_failures, defects, slower, \
      changes, accepted_cases, accepted_benchmarks, accepted_ratios, cases_bytes

Json encode_facts(const Facts& facts) {
  Json json;
  COMMTEST_JSON_WRITE(json, facts, COMMTEST_FACTS);
  return json;
}

Facts decode_facts(JsonFields fields) {
  Facts facts;
  COMMTEST_JSON_READ(fields, facts, COMMTEST_FACTS);
  return facts;
}

#undef COMMTEST_FACTS

Night digest(const report::Report& report, const std::filesystem::path& folder) {
  const std::string path = folder / kNightFile;
  JsonFields extra(report.extra, "report " + path);
  Night night{decode_facts(extra.object(report::kNight)), verdict(report),
              tracking::condense(report, path, {}), ratios_in(report)};
  night.facts.name = folder.filename();
  if (!extra.has("ab")) return night;
  for (JsonFields& row : extra.object("ab").objects("benchmarks")) {
    if (row.required<std::string>("verdict") == name(tracking::Change::improvement))
      night.gains.push_back(row.required<std::string>("name"));
  }
  return night;
}

}  // namespace

void Outcome::note_cases() {
  for (const report::CaseResult& result : new_failures_in(report).cases)
    facts.new_failures.push_back(result.id);
  for (const report::CaseResult& result : report.cases) {
    if (std::ranges::count(result.known, report::kBaselineIssue, &report::KnownDefect::id) > 0)
      facts.old_failures.push_back(result.id);
  }
  for (const report::KnownDefect& defect : defects_in(report)) facts.defects.push_back(defect.id);
}

report::Report Outcome::with_facts() const {
  report::Report whole = report;
  whole.extra[report::kNight] = encode_facts(facts);
  return whole;
}

report::Report new_failures_in(const report::Report& report) {
  report::Report failures{report.run};
  failures.run.settings.clear();
  for (const report::CaseResult& whole : report.cases) {
    if (!fails_run(whole.status, false)) continue;
    report::CaseResult result = whole;
    result.problems = failures_of(result);
    std::erase_if(result.problems, [](const auto& problem) { return !report::is_new(problem); });
    result.known.clear();
    if (!result.problems.empty()) failures.cases.push_back(std::move(result));
  }
  return failures;
}

std::map<std::string, double> ratios_in(const report::Report& report) {
  std::map<std::string, double> ratios;
  JsonFields extra(report.extra, "the report of " + report.run.started);
  if (!extra.has("ab")) return ratios;
  for (JsonFields& row : extra.object("ab").objects("benchmarks"))
    ratios[row.required<std::string>("name")] = row.required<double>("ratio");
  return ratios;
}

bool has_name(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

std::string night_name(int number, const std::string& started) {
  std::string day = started.substr(0, started.find('T'));
  std::erase_if(day, [](char letter) { return (letter < '0' || letter > '9') && letter != '-'; });
  return fmt::format("{:04}-{:.10}", number, day);
}

void begin_night(const std::filesystem::path& series, const Facts& facts, const report::Run& run) {
  Outcome stub{{run}, facts};
  stub.report.run.complete = false;
  const std::filesystem::path draft = series / ".draft";
  std::filesystem::remove_all(draft);
  std::filesystem::create_directories(draft);
  write_file(draft / kNightFile, render_json(stub.with_facts()));
  std::filesystem::rename(draft, series / facts.name);
}

Night store_night(const std::filesystem::path& series, Outcome outcome, const std::string& page) {
  const std::filesystem::path folder = series / outcome.facts.name;
  report::Report& rest = outcome.report;
  const report::Report cases{rest.run, std::exchange(rest.cases, {})};
  const std::string text = render_json(cases);
  outcome.facts.cases_bytes = text.size();
  write_file(folder / kCasesFile, text);
  if (!outcome.accepted.cases.empty())
    write_file(folder / kAcceptedFile, render_json(outcome.accepted));
  write_file(folder / kNightPage, page);

  if (verdict(cases) == report::Verdict::bad) {
    rest.findings.push_back(
        {report::Severity::error, "cases", {}, fmt::format("{}: {}", kCasesFile, headline(cases))});
  }
  rest.run.settings.clear();
  rest.run.variants.clear();
  const report::Report night = outcome.with_facts();
  write_file(folder / kNightFile, render_json(night));
  return digest(night, folder);
}

Night read_night(const std::filesystem::path& folder) {
  Night night = digest(report::read_report(folder / kNightFile), folder);
  // Reading the cases of every night would take minutes. Users may remove them to save room.
  std::error_code absent;
  if (file_size(folder / kCasesFile, absent) != night.facts.cases_bytes && !absent)
    report::read_report(folder / kCasesFile);
  return night;
}

}  // namespace commtest::nightly
