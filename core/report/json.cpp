#include "core/report/json.hpp"

#include <fmt/format.h>

#include "core/report/migration.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_file.hpp"
#include "core/support/json_struct.hpp"

// A field that is rarely set is written only where it is. Reading goes through JsonFields, which
// names the place of an error and keeps the fields that it does not know.
namespace commtest::report {
namespace {

constexpr std::string_view kFormat = "commtest-report";
constexpr int kVersion = 1;
constexpr std::size_t kMaxReportBytes = 256 * kMiB;

void add_extra(Json& object, const Json& extra) {
  for (const auto& item : extra.items()) object.emplace(item.key(), Json(item.value()));
}

CaseResult decode_case(JsonFields fields) {
  CaseResult result{.id = fields.required<std::string>("id"),
                    .suite = fields.required<std::string>("suite"),
                    .status = fields.required<Status>("status"),
                    .problems = fields.structs<harness::Problem>("problems")};
  COMMTEST_JSON_READ(fields, result, checks, seconds, message, rerun, raw_status, notes, runs,
                     failed_runs, trials);
  for (JsonFields& entry : fields.objects("known_issues")) {
    COMMTEST_JSON_READ(entry, result.known.emplace_back(), id, reason, link, intermittent);
  }
  result.extra = fields.unread();
  return result;
}

Json encode_defects(const Report& report) {
  const auto or_null = [](const auto& value) { return value.empty() ? Json() : Json(value); };
  Json list = Json::array();
  for (const KnownDefect& defect : defects_in(report)) {
    Json entry = {{"id", defect.id},
                  {"impact", or_null(defect.impact)},
                  {"functions", defect.functions},
                  {"fixed", or_null(defect.fixed)},
                  {"workaround", or_null(defect.workaround)}};
    if (!defect.also_uses.empty()) COMMTEST_JSON_WRITE(entry, defect, also_uses);
    if (!defect.workaround_effect.empty()) COMMTEST_JSON_WRITE(entry, defect, workaround_effect);
    if (defect.fixed_adds > 0) COMMTEST_JSON_WRITE(entry, defect, fixed_adds);
    if (defect.touches_program) COMMTEST_JSON_WRITE(entry, defect, touches_program);
    list.push_back(std::move(entry));
  }
  return list;
}

// A case names its defects, and the report's list says the rest of each once.
void decode_defects(std::vector<JsonFields> entries, Report& report) {
  std::map<std::string, JsonFields*> by_id;
  for (JsonFields& entry : entries) by_id[entry.required<std::string>("id")] = &entry;
  change_defects(report, [&](KnownDefect& defect) {
    if (!by_id.contains(defect.id)) return;
    JsonFields& fields = *by_id.at(defect.id);
    const auto read_unless_null = [&](const char* key, auto& target) {
      if (fields.has(key) && !fields.field(key).is_null()) fields.optional(key, target);
    };
    read_unless_null("impact", defect.impact);
    read_unless_null("functions", defect.functions);
    read_unless_null("fixed", defect.fixed);
    read_unless_null("workaround", defect.workaround);
    COMMTEST_JSON_READ(fields, defect, also_uses, fixed_adds, workaround_effect, touches_program);
  });
}

CheckedProgram decode_program(JsonFields& fields) {
  CheckedProgram program = {fields.required<std::string>("path")};
  COMMTEST_JSON_READ(fields, program, cannot_tell, functions, libraries, opens_libraries);
  return program;
}

Severity read_severity(JsonFields& fields) {
  const auto text = fields.required<std::string>("severity");
  for (const Severity severity : {Severity::info, Severity::warning, Severity::error}) {
    if (name(severity) == text) return severity;
  }
  throw fields.error("severity", fmt::format("\"{}\" is not error, warning or info", text));
}

Finding decode_finding(JsonFields fields) {
  Finding finding{read_severity(fields), fields.required<std::string>("kind")};
  COMMTEST_JSON_READ(fields, finding, hosts, message);
  finding.extra = fields.unread();
  return finding;
}

Run decode_run(JsonFields fields) {
  Run run;
  run.complete = fields.required<bool>("complete");
  COMMTEST_JSON_READ(fields, run, started, seconds, ranks, hosts, ranks_per_host, strict, command,
                     environment, settings, self_tested, unselected_cases);
  fields.optional("commtest", run.tool_version);
  if (fields.has("seed")) run.seed = fields.required<std::uint64_t>("seed");
  run.variants = fields.structs<harness::Variant>("variants");
  Json other_mpi_fields;
  if (fields.has("mpi")) {
    JsonFields mpi = fields.object("mpi");
    mpi.optional("library", run.mpi_library);
    mpi.optional("standard", run.mpi_standard);
    mpi.optional("path", run.mpi_path);
    other_mpi_fields = mpi.unread();
  }
  run.extra = fields.unread();
  if (!other_mpi_fields.empty()) run.extra["mpi"] = other_mpi_fields;
  return run;
}

// A report whose cases were cut out, or that a later release failed by a rule of its own, stays
// failed.
void uphold(const std::string& stored_verdict, Report& report) {
  const Verdict own = verdict(report);
  const std::string message = fmt::format(
      "The stored verdict is \"{}\", though nothing in the report says why.", stored_verdict);
  if (stored_verdict == name(Verdict::bad) && own != Verdict::bad) {
    report.findings.push_back({Severity::error, "stored-verdict", {}, message});
  } else if (stored_verdict == name(Verdict::inconclusive) && own == Verdict::good) {
    report.findings.push_back(inconclusive({}, message));
  }
}

}  // namespace

void to_json(Json& json, Severity severity) { json = name(severity); }

void to_json(Json& json, const KnownDefect& defect) {
  COMMTEST_JSON_WRITE(json, defect, id, reason);
  if (!defect.link.empty()) COMMTEST_JSON_WRITE(json, defect, link);
  if (defect.intermittent) COMMTEST_JSON_WRITE(json, defect, intermittent);
}

void to_json(Json& json, const CheckedProgram& program) {
  COMMTEST_JSON_WRITE(json, program, path, functions, libraries, opens_libraries);
  if (!program.cannot_tell.empty()) COMMTEST_JSON_WRITE(json, program, cannot_tell);
}

void to_json(Json& json, const CaseResult& result) {
  COMMTEST_JSON_WRITE(json, result, id, suite, status, checks, seconds, message);
  if (result.trials.total() > 0 || result.status < Status::pass)
    COMMTEST_JSON_WRITE(json, result, trials);
  if (!result.problems.empty()) COMMTEST_JSON_WRITE(json, result, problems);
  if (!result.rerun.empty()) COMMTEST_JSON_WRITE(json, result, rerun);
  if (result.raw_status) COMMTEST_JSON_WRITE(json, result, raw_status);
  if (!result.known.empty()) json["known_issues"] = result.known;
  if (!result.notes.empty()) COMMTEST_JSON_WRITE(json, result, notes);
  if (result.runs != 1) COMMTEST_JSON_WRITE(json, result, runs, failed_runs);
  add_extra(json, result.extra);
}

void to_json(Json& json, const Finding& finding) {
  COMMTEST_JSON_WRITE(json, finding, severity, kind, hosts, message);
  add_extra(json, finding.extra);
}

void to_json(Json& json, const Run& run) {
  COMMTEST_JSON_WRITE(json, run, started, seconds, ranks, hosts, ranks_per_host, complete, strict);
  Json& mpi = json["mpi"] = run.extra.value("mpi", Json::object());
  mpi["library"] = run.mpi_library;
  mpi["standard"] = run.mpi_standard;
  if (!run.mpi_path.empty()) mpi["path"] = run.mpi_path;
  json["commtest"] = run.tool_version;
  COMMTEST_JSON_WRITE(json, run, command);
  if (run.seed) COMMTEST_JSON_WRITE(json, run, seed);
  COMMTEST_JSON_WRITE(json, run, environment);
  if (!run.settings.empty()) COMMTEST_JSON_WRITE(json, run, settings);
  if (!run.variants.empty()) COMMTEST_JSON_WRITE(json, run, variants);
  if (!run.self_tested.empty()) COMMTEST_JSON_WRITE(json, run, self_tested);
  if (run.unselected_cases > 0) COMMTEST_JSON_WRITE(json, run, unselected_cases);
  add_extra(json, run.extra);
}

std::string render_json(const Report& report) {
  Json json;
  json["format"] = kFormat;
  json["version"] = kVersion;
  json["verdict"] = name(verdict(report));
  COMMTEST_JSON_WRITE(json, report, run, cases, benchmarks, findings);
  json["defects"] = encode_defects(report);
  if (!report.programs.empty()) COMMTEST_JSON_WRITE(json, report, programs, further_defects);
  add_extra(json, report.extra);
  return dump_json(json, 1) + "\n";
}

Report parse_report(const Json& document, const std::string& source) {
  JsonFields fields(document, source);
  fields.expect_format(kFormat, kVersion);
  std::string stored_verdict;
  fields.optional("verdict", stored_verdict);

  Report report;
  report.run = decode_run(fields.object("run"));
  for (auto& entry : fields.objects("cases")) report.cases.push_back(decode_case(std::move(entry)));
  for (auto& entry : fields.objects("benchmarks")) {
    report.benchmarks.push_back(decode_benchmark(std::move(entry)));
  }
  for (auto& entry : fields.objects("findings")) {
    report.findings.push_back(decode_finding(std::move(entry)));
  }
  decode_defects(fields.objects("defects"), report);
  for (auto& entry : fields.objects("programs")) report.programs.push_back(decode_program(entry));
  COMMTEST_JSON_READ(fields, report, further_defects);
  report.extra = fields.unread();
  migrate(report);
  uphold(stored_verdict, report);
  return report;
}

Report read_report(const std::string& path) {
  return parse_report(read_json(path, "report", kMaxReportBytes), "report " + path);
}

}  // namespace commtest::report
