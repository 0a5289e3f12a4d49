#include <gtest/gtest.h>
#include <pugixml.hpp>

#include "core/report/causes.hpp"
#include "core/report/console.hpp"
#include "core/report/json.hpp"
#include "core/report/junit.hpp"
#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"
#include "tests/unit/report/sample.hpp"

namespace commtest::report {
namespace {

constexpr int kFailingCase = static_cast<int>(Status::fail);

TEST(JsonWriter, ProblemsAndVariantsAreDataAndComeBackWhole) {
  const std::string text = render_json(sample_report());
  const Json json = parse_json(text, "test");
  const Json& problem = json["cases"][kFailingCase]["problems"][0];
  EXPECT_EQ(problem["call"], "MPI_Allreduce");
  EXPECT_EQ(problem["arguments"]["op"], "MPI_SUM");
  EXPECT_EQ(dump_json(problem["ranks"]), "[[0,1],[3,3]]");
  EXPECT_EQ(json["run"]["variants"][0]["placement"]["hosts"][0]["ranks"], 2);
  EXPECT_EQ(json["run"]["mpi"]["path"], "/opt/some/lib/libmpi.so.12");
  EXPECT_EQ(render_json(parse_report(json, "test")), text);
}

TEST(Headline, ARunThatWentOnAfterACrashIsNotCalledUnfinished) {
  Report report = sample_report();
  report.run.complete = false;
  EXPECT_TRUE(headline(report).ends_with("the run did not finish"));
  std::erase_if(report.cases, [](const CaseResult& one) { return one.status == Status::not_run; });
  EXPECT_TRUE(headline(report).starts_with("FAIL"));
  EXPECT_FALSE(headline(report).ends_with("the run did not finish"));
  report.cases.clear();
  EXPECT_TRUE(headline(report).ends_with("the run did not finish"));
}

TEST(JsonWriter, ADamagedProblemIsRefusedWithItsPlace) {
  for (const auto& [key, value] :
       {std::pair("ranks", "[[3,1]]"), {"status", "\"fine\""}, {"arguments", "[1]"}}) {
    Json json = parse_json(render_json(sample_report()), "test");
    json["cases"][kFailingCase]["problems"][0][key] = parse_json(value, "test");
    try {
      parse_report(json, "r.json");
      ADD_FAILURE() << key;
    } catch (const UsageError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("r.json: /cases/7/problems/0: "))
          << error.what();
    }
  }
}

std::string junit_element(const Report& report, const std::string& test) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(render_junit(report).c_str()));
  const pugi::xml_node node =
      document.select_node(("//testcase[@name='" + test + "']").c_str()).node();
  return node.empty() ? "no such test" : node.first_child().name();
}

TEST(JunitWriter, EachStatusHasTheElementOfTheContract) {
  Report report = sample_report();
  const std::map<std::string, std::string> elements = {{"pass", ""},
                                                       {"warn", ""},
                                                       {"fail", "failure"},
                                                       {"known", "skipped"},
                                                       {"unsupported", "skipped"},
                                                       {"skip", "skipped"},
                                                       {"crash", "error"},
                                                       {"timeout", "error"},
                                                       {"error", "error"},
                                                       {"not-run", "error"}};
  for (const auto& [status, element] : elements)
    EXPECT_EQ(junit_element(report, "op." + status), element);
  report.run.strict = true;
  EXPECT_EQ(junit_element(report, "op.warn"), "failure");
  EXPECT_EQ(junit_element(report, "op.known"), "failure");
}

TEST(JunitWriter, AVeryRedRunFitsWhatGitLabReads) {
  Report report;
  report.cases.assign(40,
                      {"op.long", "op", Status::fail, 0, 0, "first\n" + std::string(200000, '<')});
  report.cases.push_back({"op.short", "op", Status::fail, 0, 0, "first\nsecond"});
  const std::string text = render_junit(report);
  EXPECT_LE(text.size(), 25'000'000U);
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(text.c_str()));
  const pugi::xpath_node_set failures = document.select_nodes("//failure[@message='first']");
  ASSERT_EQ(failures.size(), 41U);
  EXPECT_TRUE(std::string_view(failures[0].node().text().get()).ends_with("(--json has it all)"));
  EXPECT_STREQ(failures[40].node().text().get(), "first\nsecond");
}

TEST(JunitWriter, AnUnfinishedRunIsNotGreen) {
  EXPECT_EQ(junit_element({.run = {.complete = false}}, "complete"), "error");
}

TEST(ConsoleWriter, NamesTheLibraryEndsInTheVerdictAndPassesOnNoEscape) {
  const std::string text = render_console(sample_report(), Detail::summary, false);
  EXPECT_NE(text.find("Some MPI 1.2 (/opt/some/lib/libmpi.so.12), 4 ranks on 2 hosts"),
            std::string::npos);
  EXPECT_NE(text.find("(ranks 0-1,3 on n0, n1; 9 times)"), std::string::npos);
  EXPECT_TRUE(text.substr(text.rfind('\n', text.size() - 2)).starts_with("\nFAIL: 1 crash"));
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

TEST(ConsoleWriter, OnlyTheFullOutputHasStackFrames) {
  const harness::Problem crash{.status = Status::crash,
                               .symptom = "died\n  libmpi.so(+0x1f) [0x7f]\n  Abort(1)"};
  const Report report{
      .cases = {{.status = Status::crash, .message = crash.symptom, .problems = {crash}}}};
  EXPECT_NE(render_console(report, Detail::summary, false).find("died\n      Abort(1)"),
            std::string::npos);
  EXPECT_NE(render_console(report, Detail::everything, false).find("[0x7f]"), std::string::npos);
}

TEST(Causes, ProblemsGatherUnderTheCallOrDatatypeThatMostShare) {
  const auto in = [](const char* call, const char* type, const char* known_issue = "") {
    return harness::Problem{
        .call = call, .arguments = {{"datatype", type}}, .known_issue = known_issue};
  };
  const CaseResult sum{.problems = {in("MPI_Scan", "MPI_REAL16"), in("MPI_Reduce", "MPI_REAL16"),
                                    in("MPI_Wait", "MPI_CHAR"), in("MPI_Bcast", "MPI_INT", "k")}};
  const CaseResult max{.problems = {in("MPI_Allreduce", "MPI_REAL16")}};
  const CaseResult send{.problems = {in("MPI_Send", "dup(hvector(1, 1, 4, MPI_INT))")}};
  const CaseResult pack{.problems = {in("MPI_Pack", "hvector(2, 1, 4, MPI_INT)")}};
  const CaseResult scan{.problems = {{.status = Status::crash, .call = "MPI_Exscan"}}};
  std::vector<std::tuple<std::string, int, int, std::size_t>> found;
  for (const Cause& cause : causes_in({&sum, &max, &send, &pack, &scan}))
    found.emplace_back(cause.common, cause.problems, cause.other_problems, cause.cases.size());
  const decltype(found) expected = {{"in MPI_Exscan", 1, 0, 1},
                                    {"with MPI_REAL16", 3, 1, 2},
                                    {"with datatypes built by hvector", 2, 0, 2}};
  EXPECT_EQ(found, expected);
}

TEST(MessageWriter, WhatIsNewComesFirst) {
  const std::vector<harness::Problem> problems = {
      {.status = Status::warn, .subject = "a", .symptom = "odd", .ranks = {0}},
      {.subject = "b", .symptom = "old", .ranks = {1}, .known_issue = "k"},
      {.subject = "c", .symptom = "new", .ranks = {2}}};
  EXPECT_EQ(message_of(problems),
            "c: new (rank 2)\nknown issue k: b: old (rank 1)\nwarning: a: odd (rank 0)");
  EXPECT_EQ(message_of({problems[0]}), "a: odd (rank 0)");
}

TEST(CsvWriter, ANameNeverBecomesAFormulaOrAColumn) {
  Benchmark benchmark;
  benchmark.name = "=cmd,\"x\"";
  benchmark.median_ns = 2.5;
  const std::string text = render_csv({benchmark});
  EXPECT_TRUE(text.substr(text.find('\n') + 1).starts_with("\"'=cmd,\"\"x\"\"\",0,2.5,"));
}

}  // namespace
}  // namespace commtest::report
