#include "core/ab/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/harness/environment.hpp"
#include "core/harness/record.hpp"
#include "core/known/baseline.hpp"
#include "core/report/causes.hpp"
#include "core/report/failures.hpp"
#include "core/support/text.hpp"
#include "core/tracking/judgement.hpp"
#include "core/tracking/launches.hpp"

namespace commtest::ab {
namespace {

using report::CaseResult;
using report::Severity;
using report::Status;
using Ids = std::vector<std::string>;

bool has_new_problem(const CaseResult& result) {
  return std::ranges::any_of(result.problems, report::is_new);
}

bool shows(const CaseResult& result, const std::string& defect) {
  return std::ranges::count(result.known, defect, &report::KnownDefect::id) > 0;
}

// Two entries may describe one problem, each for its own releases and with its own wrong answer.
bool is_absent_from(const CaseResult& before, const harness::Problem& problem) {
  known::EarlierProblems earlier;
  for (const harness::Problem& failure : report::failures_of(before)) earlier.add(failure);
  return report::was_tested(before.status) && !shows(before, problem.known_issue) &&
         !earlier.expectation(before.id, false).covers(before.id, problem);
}

// The known defects that show in a case only on the new side.
struct AddedDefects {
  std::set<std::string> certain;
  // The base has the defect in another case, or has an entry that says it comes and goes.
  std::set<std::string> perhaps_by_chance;
};

AddedDefects added_defects(const report::Report& base, const known::Issues& issues_of_base,
                           const report::Report& latest) {
  const auto base_may_have = [&](const std::string& id) {
    return std::ranges::any_of(base.cases, [&](const auto& result) { return shows(result, id); }) ||
           std::ranges::any_of(issues_of_base, [&](const known::Issue& issue) {
             return issue.standing == known::Standing::holds && issue.defect.id == id &&
                    issue.defect.intermittent;
           });
  };
  AddedDefects added;
  for (std::size_t i = 0; i < latest.cases.size(); ++i) {
    for (const harness::Problem& problem : latest.cases[i].problems) {
      const std::string& id = problem.known_issue;
      if (!id.empty() && id != report::kBaselineIssue && is_absent_from(base.cases[i], problem))
        (base_may_have(id) ? added.perhaps_by_chance : added.certain).insert(id);
    }
  }
  return added;
}

// Such a failure, as in MPI_Finalize, has no case whose problems could be compared.
void compare_job_failures(const report::Report& base, report::Report& latest) {
  const auto before = std::ranges::find(base.findings, report::kJobFailure, &report::Finding::kind);
  const bool base_has_one = before != base.findings.end();
  bool both_have_one = false;
  for (report::Finding& finding : latest.findings) {
    if (finding.kind != report::kJobFailure) continue;
    finding.message = "A job of the new side failed: " + finding.message;
    if (base_has_one) finding = report::inconclusive({}, finding.message);
    both_have_one = base_has_one;
  }
  if (both_have_one)
    latest.run.complete =
        std::ranges::none_of(latest.cases, report::was_cut_short, &CaseResult::status);
  if (base_has_one) {
    latest.findings.push_back({Severity::warning,
                               "base-ended-early",
                               {},
                               "A job of the base side failed: " + before->message});
  }
}

Json describe_side(const harness::Variant& variant) {
  Json settings = Json::object();
  for (const std::string& name : variant.carried)
    settings[name] =
        harness::is_secret(name) ? harness::JobFacts::kUndisclosed : variant.environment.at(name);
  return {{"library", variant.library.title()},
          {"path", variant.library.path},
          {"environment", settings}};
}

}  // namespace

Json describe_sides(const Both<harness::Variant>& sides, double threshold) {
  return {{kSideNames[kBase], describe_side(sides[kBase])},
          {kSideNames[kNew], describe_side(sides[kNew])},
          {"threshold", threshold},
          {"confidence", 1 - tracking::kComparisonAlpha}};
}

void compare_problems(const report::Report& base, const known::Issues& issues_of_base,
                      report::Report& latest) {
  Ids failing;
  Ids lost;
  Ids unfinished;
  Ids crashed;
  for (std::size_t i = 0; i < latest.cases.size(); ++i) {
    const CaseResult& before = base.cases[i];
    const CaseResult& after = latest.cases[i];
    if (has_new_problem(after)) failing.push_back(after.id);
    if (report::was_tested(before.status) && after.status < Status::pass) lost.push_back(after.id);
    if (before.status == Status::not_run) unfinished.push_back(after.id);
    if (before.status >= Status::timeout) crashed.push_back(after.id);
  }
  const auto add = [&](Severity severity, std::string_view kind, const char* text, const Ids& ids) {
    if (ids.empty()) return;
    latest.findings.push_back({severity,
                               std::string(kind),
                               {},
                               fmt::format("{}: {}", text, some_names(ids)),
                               {{"ids", ids}}});
  };
  const auto [certain, perhaps_by_chance] = added_defects(base, issues_of_base, latest);
  add(Severity::error, "new-problem", "The new side has problems that the base side lacks, in",
      failing);
  add(Severity::error, "new-problem", "The new side has known defects that the base side lacks",
      {certain.begin(), certain.end()});
  add(Severity::warning, "uncertain-problem",
      "These known defects showed in some case only on the new side, which can be chance",
      {perhaps_by_chance.begin(), perhaps_by_chance.end()});
  add(Severity::warning, "lost-cases", "Only the base side can run", lost);
  add(Severity::warning, "base-ended-early", "The base side crashed or hung in", crashed);
  add(Severity::warning, report::kInconclusive, "The base side did not get to", unfinished);
  compare_job_failures(base, latest);
  for (const harness::Variant& variant : base.run.variants)
    report::list_variant(variant, latest.run);
}

void add_timed_cases(const PairedResult& paired, const harness::Cases& cases,
                     report::Report& report, const AddRerun& add_rerun) {
  Ids untimed;
  for (const harness::Case& test : cases) {
    const CaseResult absent{.id = test.id,
                            .suite = test.suite(),
                            .status = Status::skip,
                            .message = "the other side ended first"};
    const auto on = [&](Side side) {
      return paired.cases[side].contains(test.id) ? paired.cases[side].at(test.id) : absent;
    };
    const CaseResult before = on(kBase);
    CaseResult& after = report.cases.emplace_back(on(kNew));
    if (has_new_problem(before)) {
      report.findings.push_back(report::inconclusive(
          {}, fmt::format("The base side fails {}: {}", test.id, before.message)));
      after = absent;
      after.message = "the base side fails it";
    } else if (has_new_problem(after)) {
      report.findings.push_back({Severity::error,
                                 "new-problem",
                                 {},
                                 fmt::format("The new side fails {}: {}", test.id,
                                             first_line(after.problems.front().text()))});
      after.message = "on the new side: " + after.message;
      add_rerun(test, after);
    } else if (before.status < Status::pass || after.status < Status::pass) {
      if (paired.cases[kBase].contains(test.id) && before.status < Status::pass) after = before;
      untimed.push_back(test.id);
    }
  }
  if (!untimed.empty())
    report.findings.push_back(
        report::inconclusive({}, "Not timed on both sides: " + some_names(untimed)));
  if (!paired.late_failure[kBase].empty()) {
    report.findings.push_back(report::inconclusive(
        {}, "The base side fails after its timings: " + paired.late_failure[kBase]));
  } else if (!paired.late_failure[kNew].empty()) {
    report.findings.push_back(
        {Severity::error,
         "new-problem",
         {},
         "The new side fails after its timings: " + paired.late_failure[kNew]});
  }
  for (const tracking::Pairs& pairs : paired.benchmarks)
    report.benchmarks.push_back(tracking::merge_launches(pairs.latest));
}

}  // namespace commtest::ab
