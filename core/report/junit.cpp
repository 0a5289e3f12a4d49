#include "core/report/junit.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

#include "core/report/benchmark_tables.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

// GitLab shows nothing of a file above 30 MB.
constexpr std::size_t kMostFileBytes = 25'000'000;
constexpr std::size_t kMostMessageBytes = 300;

struct TestCase {
  std::string suite;
  std::string name;
  double seconds = 0;
  std::string_view element;  // "failure", "error", "skipped", or empty for a plain test
  std::string type;
  std::string text;
};

std::string_view element_for(Status status, bool strict) {
  switch (status) {
    case Status::pass:
      return "";
    case Status::warn:
      return strict ? "failure" : "";
    case Status::known:
      return strict ? "failure" : "skipped";
    case Status::fail:
      return "failure";
    case Status::skip:
    case Status::unsupported:
      return "skipped";
    default:
      return "error";
  }
}

// Those of `compare` and `ab`.
void add_benchmarks(const Report& report, std::vector<TestCase>& tests) {
  for (const char* section : {"comparison", "ab"}) {
    if (!report.extra.contains(section)) continue;
    JsonFields fields(report.extra.at(section), fmt::format("the report's /{}", section));
    const bool is_second = section == std::string_view("ab") && report.extra.contains(kNight);
    const char* const suite = is_second ? "benchmarks-beside-base" : "benchmarks";
    std::size_t index = 0;
    for (JsonFields& benchmark : fields.objects("benchmarks")) {
      const auto verdict = benchmark.required<std::string>("verdict");
      const std::string_view element = verdict == "regression"    ? "failure"
                                       : verdict == kInconclusive ? "skipped"
                                                                  : "";
      tests.push_back({suite, benchmark.required<std::string>("name"), 0, element, verdict,
                       verdict_text(fields.field("benchmarks").at(index++))});
    }
  }
}

std::vector<TestCase> test_cases(const Report& report) {
  const bool strict = report.run.strict;
  std::vector<TestCase> tests;
  for (const auto& result : report.cases) {
    tests.push_back({result.suite, result.id, result.seconds, element_for(result.status, strict),
                     std::string(name(result.status)), result.message});
  }
  add_benchmarks(report, tests);
  for (const auto& finding : report.findings) {
    const std::string_view element =
        fails_run(finding, strict) ? "failure" : (finding.kind == kInconclusive ? "skipped" : "");
    tests.push_back({"findings", finding.kind, 0, element, finding.kind, finding.message});
  }
  // A reader that sees only this file must reach the same verdict as the exit code.
  const bool shows_fault = std::ranges::any_of(tests, [](const TestCase& test) {
    return test.element == "failure" || test.element == "error";
  });
  if (verdict(report) == Verdict::bad && !shows_fault) {
    tests.push_back({"findings", "complete", 0, "error", "not-run", "the run did not finish"});
  }
  if (tests.empty()) tests.push_back({"findings", "verdict", 0, "", "", headline(report)});

  // GitLab drops tests that share a name.
  std::map<std::string, int> seen;
  for (auto& test : tests) {
    if (const int count = ++seen[test.suite + ' ' + test.name]; count > 1) {
      test.name += fmt::format(".{}", count);
    }
  }
  return tests;
}

void set(pugi::xml_node node, const char* attribute, const std::string& value) {
  node.append_attribute(attribute) = printable(value).c_str();
}

void set_totals(pugi::xml_node node, const std::vector<TestCase>& tests) {
  double seconds = 0;
  for (const auto& test : tests) seconds += test.seconds;
  set(node, "tests", std::to_string(tests.size()));
  set(node, "failures", std::to_string(std::ranges::count(tests, "failure", &TestCase::element)));
  set(node, "errors", std::to_string(std::ranges::count(tests, "error", &TestCase::element)));
  set(node, "time", fmt::format("{:.3f}", seconds));
}

std::string cut_to(std::size_t bytes, const std::string& text, const char* mark) {
  return text.size() <= bytes ? text : text.substr(0, bytes) + mark;
}

void add_test(pugi::xml_node suite, const TestCase& test, std::size_t text_bytes) {
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "name", test.name);
  set(node, "classname", "commtest." + test.suite);
  set(node, "time", fmt::format("{:.3f}", test.seconds));
  if (test.element.empty() && test.text.empty()) return;

  const std::string element(test.element.empty() ? "system-out" : test.element);
  pugi::xml_node detail = node.append_child(element.c_str());
  if (!test.element.empty()) {
    set(detail, "type", test.type);
    set(detail, "message",
        cut_to(std::min(kMostMessageBytes, text_bytes), first_line(test.text), "..."));
  }
  detail.text() = printable(cut_to(text_bytes, test.text, "\n... (--json has it all)")).c_str();
}

std::string document_of(const Report& report, const std::vector<TestCase>& tests,
                        std::size_t text_bytes) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<TestCase>> by_suite;
  for (const auto& test : tests) {
    if (!by_suite.contains(test.suite)) order.push_back(test.suite);
    by_suite[test.suite].push_back(test);
  }

  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "commtest");
  set_totals(root, tests);
  for (const auto& suite_name : order) {
    const auto& members = by_suite[suite_name];
    pugi::xml_node suite = root.append_child("testsuite");
    set(suite, "name", suite_name);
    set_totals(suite, members);
    set(suite, "skipped",
        std::to_string(std::ranges::count(members, "skipped", &TestCase::element)));
    set(suite, "timestamp", report.run.started);
    for (const auto& test : members) add_test(suite, test, text_bytes);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace

std::string render_junit(const Report& report) {
  const std::vector<TestCase> tests = test_cases(report);
  std::size_t text_bytes = std::ranges::max(tests, {}, [](const TestCase& test) {
                             return test.text.size();
                           }).text.size();
  while (true) {
    std::string text = document_of(report, tests, text_bytes);
    if (text.size() <= kMostFileBytes || text_bytes == 0) return text;
    text_bytes = std::min(text_bytes / 2, text_bytes * kMostFileBytes / text.size());
  }
}

}  // namespace commtest::report
