#include "core/html/html.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/html/sections.hpp"
#include "core/report/acceptance.hpp"
#include "core/report/blocks.hpp"
#include "core/report/coverage.hpp"
#include "core/report/side_by_side.hpp"
#include "core/support/embedded.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::html {
namespace {

using report::CaseResult;
using report::Report;
using report::Severity;
using report::Status;

constexpr EmbeddedFile kTemplate[] = {
#include "page_template.inc"
};

// Beyond this, a suite lists only its cases that did not pass: `accept` has one for each host.
constexpr std::size_t kCasesListed = 500;

const char* class_of(Status status) {
  if (status == Status::pass) return "good";
  if (!fails_run(status, true)) return "faint";
  return fails_run(status, false) ? "bad" : "warn";
}

void add_entry(Element parent, std::string_view word, const char* css_class, std::string_view name,
               std::string_view text) {
  const Element heading = parent.add("h3");
  heading.add("span", word, css_class);
  heading.write(" ").write(name);
  if (!text.empty()) parent.add("pre", text);
}

void add_cases(Element parent, const report::Results& results) {
  for (const CaseResult* result : results) {
    add_entry(parent, name(result->status), class_of(result->status), result->id,
              result->message.substr(0, result->message.rfind("\nrerun: ")));
    if (!result->rerun.empty()) parent.add("pre", result->rerun, "command");
  }
}

void add_failures(Element body, const report::Blocks& blocks) {
  for (const report::Block& block : blocks) {
    add_entry(body, name(block.status), class_of(block.status), block.title(),
              block.text.substr(0, block.text.rfind("\nrerun: ")));
    if (const std::string& rerun = block.cases.front()->rerun; !rerun.empty())
      body.add("pre", rerun, "command");
    if (block.cases.size() > 1 || !block.rerun.empty())
      add_cases(body.folded("All problems of " + counted(block.cases.size(), "case")), block.cases);
  }
}

// What `accept` found, as on the console.
void add_complaints(Element body, const Report& report) {
  for (const report::Finding* finding : complaints_in_order(report)) {
    const Element line = body.add("p", "", "complaint");
    line.add("b", finding->kind, finding->severity == Severity::error ? "bad" : "warn");
    line.write(" ").write(first_line(finding->message));
    const std::string ticket = extra_text(*finding, report::kTicket);
    body.folded("For a ticket").add("pre", ticket.empty() ? finding->message : ticket, "ticket");
  }
}

void add_failed_cases(Element body, const Report& report) {
  const report::Blocks blocks = failures_by_cause(report);
  if (!blocks.empty()) body.add("h2", "Cases that failed");
  add_failures(body, blocks);
}

void add_findings(Element parent, const Report& report, Severity severity, const char* css_class) {
  for (const auto& finding : report.findings) {
    if (finding.severity == severity)
      add_entry(parent, name(severity), css_class, finding.kind, finding.message);
  }
}

void add_remarks(Element body, const Report& report) {
  const auto count = [&](Status status) {
    return std::ranges::count(report.cases, status, &CaseResult::status);
  };
  const auto infos =
      std::ranges::count(report.findings, Severity::info, &report::Finding::severity);
  if (count(Status::known) + count(Status::warn) + infos == 0) return;
  body.add("h2", "Details");
  add_findings(body, report, Severity::info, "faint");
  for (const auto& [status, noun] :
       {std::pair(Status::known, "a known defect"), {Status::warn, "a warning"}}) {
    if (count(status) == 0) continue;
    add_cases(body.folded(fmt::format("{} with {}", counted(count(status), "case"), noun),
                          report.run.strict),
              cases_with(report, status));
  }
}

void add_suite(Element body, const std::string& summary, const report::Results& results) {
  const Element table = body.folded(summary).table({"Case", "Status", ">Checks", ">Seconds", ""});
  for (const CaseResult* result : results) {
    if (results.size() > kCasesListed && result->status == Status::pass) continue;
    const Element row = table.add("tr");
    row.cell(result->id);
    row.cell(name(result->status), class_of(result->status));
    row.number(std::to_string(result->checks));
    row.number(fmt::format("{:.2f}", result->seconds));
    const Element remarks = row.cell(first_line(result->message), "faint");
    for (const auto& [key, value] : result->notes)
      remarks.add("div", fmt::format("{}: {}", key, value));
  }
}

void add_suites(Element body, const Report& report) {
  std::map<std::string, std::vector<const CaseResult*>> by_suite;
  for (const CaseResult& result : report.cases) by_suite[result.suite].push_back(&result);
  if (!by_suite.empty()) body.add("h2", "Cases");
  for (const auto& [suite, counts] : suite_counts(report))
    add_suite(body, fmt::format("{}: {}", suite, counts), by_suite[suite]);
}

void add_run(Element body, const report::Run& run) {
  body.add("h2", "This run");
  const Element table = body.add("table", "", "facts");
  const auto fact = [&](const std::string& key, const std::string& value) {
    if (value.empty()) return;
    const Element row = table.add("tr");
    row.add("th", key);
    row.cell(value);
  };
  fact("command", run.command);
  fact("commtest", run.tool_version);
  fact("MPI standard", run.mpi_standard);
  fact("seed", run.seed ? std::to_string(*run.seed) : "");
  for (const auto& [key, value] : run.environment) fact(key, value);
}

void add_measurements(Element body, const Report& report) {
  const std::pair<const char*, void (*)(Element, const Json&)> sections[] = {
      {"acceptance", add_acceptance},
      {"comparison", add_comparison},
      {"ab", add_ab},
      {"trend", add_trend}};
  for (const auto& [key, add] : sections) {
    try {
      if (report.extra.contains(key)) add(body, report.extra.at(key));
    } catch (const Json::exception& damage) {
      throw UsageError(fmt::format("the report's /{} is damaged: {}", key, damage.what()));
    }
  }
  std::vector<report::Benchmark> unforced = report.benchmarks;
  std::erase_if(unforced,
                [](const auto& benchmark) { return benchmark.extra.contains("algorithm"); });
  add_algorithm_timings(body, report.benchmarks);
  if (!unforced.empty() && !report.extra.contains("ab")) add_benchmarks(body, unforced);
}

void fill(std::string& page, std::string_view slot, pugi::xml_node content) {
  std::ostringstream text;
  content.print(text, "", pugi::format_raw | pugi::format_no_empty_element_tags);
  page.replace(page.find(slot), slot.size(), text.str());
}

}  // namespace

void add_verdict(Element body, const Report& report) {
  const report::Tone tone = tone_of(report);
  const bool is_good =
      is_acceptance(report) ? verdict(report) == report::Verdict::good : tone == report::Tone::good;
  const Element header =
      body.add("header", "", is_good ? "good" : (tone == report::Tone::bad ? "bad" : "warn"));
  header.add("h1", is_acceptance(report) ? answer(report) : headline(report));
  if (is_acceptance(report)) header.add("p", headline(report));
  const report::Run& run = report.run;
  std::vector<std::string> facts = {
      run.mpi_library, run.mpi_path, run.ranks > 0 ? counted(run.ranks, "rank") : "",
      run.hosts.empty() ? "" : counted(run.hosts.size(), "host"), run.started};
  std::erase(facts, "");
  header.add("p", fmt::format("{}", fmt::join(facts, " · ")));
  if (const std::string best = side_by_side_conclusion(report); !best.empty())
    body.add("p").add("b", best);
}

void add_attention(Element body, const Report& report) {
  const auto bad_case = [](const CaseResult& result) { return result.status > Status::not_run; };
  const auto grave = [](const report::Finding& finding) {
    return finding.severity > Severity::info;
  };
  if (std::ranges::none_of(report.cases, bad_case) && std::ranges::none_of(report.findings, grave))
    return;
  body.add("h2", "Needs attention");
  add_failures(body, failures_by_cause(report));
  add_findings(body, report, Severity::error, "bad");
  add_findings(body, report, Severity::warning, "warn");
}

std::string page_of(const std::string& title, const std::function<void(Element)>& add_body) {
  pugi::xml_document document;
  const Element root(document);
  root.add("title", "commtest " + title);
  add_body(root.add("body"));
  std::string page(kTemplate[0].text);
  fill(page, "<!--title-->", document.child("title"));
  fill(page, "<!--body-->", document.child("body"));
  return page;
}

std::string render(const Report& report) {
  return page_of(headline(report), [&](Element body) {
    add_verdict(body, report);
    (is_acceptance(report) ? add_complaints : add_attention)(body, report);
    const bool is_measured = is_acceptance(report) || !report.benchmarks.empty();
    if (!is_measured) add_defects(body, report);
    add_measurements(body, report);
    if (is_acceptance(report)) add_failed_cases(body, report);
    if (is_measured) add_defects(body, report);
    add_side_by_side(body, report);
    add_not_tested(body, report);
    add_remarks(body, report);
    add_suites(body, report);
    add_run(body, report.run);
  });
}

}  // namespace commtest::html
