#include "core/report/json.hpp"

#include <fmt/format.h>

#include <type_traits>

#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_file.hpp"

namespace commtest::report {
namespace {

constexpr std::string_view kFormat = "commtest-report";
constexpr int kVersion = 1;
constexpr std::size_t kMaxReportBytes = 256 * kMiB;

Json with_extra(Json object, const Json& extra) {
  for (const auto& item : extra.items()) object.emplace(item.key(), Json(item.value()));
  return object;
}

Json encode(const KnownDefect& defect) {
  Json json;
  json["id"] = defect.id;
  json["reason"] = defect.reason;
  if (!defect.link.empty()) json["link"] = defect.link;
  if (defect.intermittent) json["intermittent"] = true;
  return json;
}

Json encode(const CaseResult& result) {
  Json json;
  json["id"] = result.id;
  json["suite"] = result.suite;
  json["status"] = name(result.status);
  json["checks"] = result.checks;
  json["seconds"] = result.seconds;
  json["message"] = result.message;
  if (!result.rerun.empty()) json["rerun"] = result.rerun;
  if (result.raw_status) json["raw_status"] = name(*result.raw_status);
  for (const auto& defect : result.known) json["known_issues"].push_back(encode(defect));
  if (!result.notes.empty()) json["notes"] = result.notes;
  if (result.runs != 1) {
    json["runs"] = result.runs;
    json["failed_runs"] = result.failed_runs;
  }
  return with_extra(std::move(json), result.extra);
}

Json encode(const Finding& finding) {
  Json json;
  json["severity"] = name(finding.severity);
  json["kind"] = finding.kind;
  json["hosts"] = finding.hosts;
  json["message"] = finding.message;
  return with_extra(std::move(json), finding.extra);
}

Json encode(const Run& run) {
  Json json;
  json["started"] = run.started;
  json["seconds"] = run.seconds;
  json["ranks"] = run.ranks;
  json["hosts"] = run.hosts;
  json["ranks_per_host"] = run.ranks_per_host;
  json["complete"] = run.complete;
  json["strict"] = run.strict;
  json["mpi"] = run.extra.value("mpi", Json::object());
  json["mpi"]["library"] = run.mpi_library;
  json["mpi"]["standard"] = run.mpi_standard;
  json["commtest"] = run.tool_version;
  json["command"] = run.command;
  if (run.seed) json["seed"] = *run.seed;
  json["environment"] = run.environment;
  return with_extra(std::move(json), run.extra);
}

Status read_status(JsonFields& fields, const char* key) {
  const auto text = fields.required<std::string>(key);
  if (const auto status = parse_status(text)) return *status;
  throw fields.error(key, fmt::format("\"{}\" is not a status", text));
}

CaseResult decode_case(JsonFields fields) {
  CaseResult result;
  result.id = fields.required<std::string>("id");
  result.suite = fields.required<std::string>("suite");
  result.status = read_status(fields, "status");
  fields.optional("checks", result.checks);
  fields.optional("seconds", result.seconds);
  fields.optional("message", result.message);
  fields.optional("rerun", result.rerun);
  if (fields.has("raw_status")) result.raw_status = read_status(fields, "raw_status");
  for (JsonFields& entry : fields.objects("known_issues")) {
    KnownDefect& defect = result.known.emplace_back();
    entry.optional("id", defect.id);
    entry.optional("reason", defect.reason);
    entry.optional("link", defect.link);
    entry.optional("intermittent", defect.intermittent);
  }
  fields.optional("notes", result.notes);
  fields.optional("runs", result.runs);
  fields.optional("failed_runs", result.failed_runs);
  result.extra = fields.unread();
  return result;
}

Finding decode_finding(JsonFields fields) {
  Finding finding;
  const auto severity = fields.required<std::string>("severity");
  if (severity == "info") {
    finding.severity = Severity::info;
  } else if (severity == "warning") {
    finding.severity = Severity::warning;
  } else if (severity != "error") {
    throw fields.error("severity", fmt::format("\"{}\" is not error, warning or info", severity));
  }
  finding.kind = fields.required<std::string>("kind");
  fields.optional("hosts", finding.hosts);
  fields.optional("message", finding.message);
  finding.extra = fields.unread();
  return finding;
}

Run decode_run(JsonFields fields) {
  Run run;
  fields.optional("started", run.started);
  fields.optional("seconds", run.seconds);
  fields.optional("ranks", run.ranks);
  fields.optional("hosts", run.hosts);
  fields.optional("ranks_per_host", run.ranks_per_host);
  run.complete = fields.required<bool>("complete");
  fields.optional("strict", run.strict);
  fields.optional("commtest", run.tool_version);
  fields.optional("command", run.command);
  if (fields.has("seed")) run.seed = fields.required<std::uint64_t>("seed");
  fields.optional("environment", run.environment);
  Json other_mpi_fields;
  if (fields.has("mpi")) {
    JsonFields mpi = fields.object("mpi");
    mpi.optional("library", run.mpi_library);
    mpi.optional("standard", run.mpi_standard);
    other_mpi_fields = mpi.unread();
  }
  run.extra = fields.unread();
  if (!other_mpi_fields.empty()) run.extra["mpi"] = other_mpi_fields;
  return run;
}

}  // namespace

std::string render_json(const Report& report) {
  Json json;
  json["format"] = kFormat;
  json["version"] = kVersion;
  json["verdict"] = name(verdict(report));
  json["run"] = encode(report.run);
  json["cases"] = Json::array();
  for (const auto& result : report.cases) json["cases"].push_back(encode(result));
  json["benchmarks"] = report.benchmarks;
  json["findings"] = Json::array();
  for (const auto& finding : report.findings) json["findings"].push_back(encode(finding));
  return dump_json(with_extra(std::move(json), report.extra), 1) + "\n";
}

Report parse_report(const Json& document, const std::string& source) {
  JsonFields fields(document, source);
  fields.expect_format(kFormat, kVersion);
  fields.skip("verdict");

  Report report;
  report.run = decode_run(fields.object("run"));
  for (auto& entry : fields.objects("cases")) report.cases.push_back(decode_case(std::move(entry)));
  for (auto& entry : fields.objects("benchmarks")) {
    report.benchmarks.push_back(decode_benchmark(std::move(entry)));
  }
  for (auto& entry : fields.objects("findings")) {
    report.findings.push_back(decode_finding(std::move(entry)));
  }
  report.extra = fields.unread();
  return report;
}

Report read_report(const std::string& path) {
  return parse_report(read_json(path, "report", kMaxReportBytes), "report " + path);
}

}  // namespace commtest::report
