#include "core/algorithms/study.hpp"

#include <algorithm>

namespace commtest::algorithms {
namespace {

using harness::Problem;
using harness::Status;
using report::CaseResult;

// The end of a job may come long after its cause, and leaves the other algorithms untested.
bool is_suspect(const Algorithm& algorithm, const CaseResult& screened,
                const CaseResult& unforced) {
  return screened.status == Status::not_run ||
         std::ranges::any_of(screened.problems, [&](const Problem& problem) {
           return needs_confirming(problem, unforced) &&
                  (problem.status >= Status::timeout || problem.algorithm.empty() ||
                   problem.algorithm == algorithm.name());
         });
}

// A record that names no trials blocks the rest of its case, for all algorithms of the job.
bool was_cut_short(const CaseResult& screened, const known::Issues& issues) {
  return screened.trials.blocked > 0 &&
         std::ranges::any_of(screened.known, [&](const report::KnownDefect& defect) {
           const known::Issue& issue = *known::issue_named(issues, defect.id);
           return !issue.algorithms.empty() && issue.ends_whole_case(screened.id);
         });
}

ForcedRuns confirmations(const ForcedRuns& screen, const launch::Work& work,
                         const std::vector<CaseResult>& unforced) {
  std::map<const Algorithm*, std::set<int>> suspects;
  for (const ForcedRun& forced_run : screen) {
    if (forced_run.pack.size() == 1) continue;
    for (const auto& [index, result] : forced_run.results) {
      for (const Algorithm* algorithm : swept_by(work.cases[index], forced_run.pack)) {
        if (!forced_run.late_failure.empty() || was_cut_short(result, work.issues) ||
            is_suspect(*algorithm, result, unforced[index]))
          suspects[algorithm].insert(index);
      }
    }
  }
  ForcedRuns alone;
  for (auto& [algorithm, its_cases] : suspects)
    alone.push_back({{algorithm}, std::move(its_cases)});
  return alone;
}

}  // namespace

bool shows_unforced(const Problem& problem, const CaseResult& unforced) {
  return std::ranges::any_of(unforced.problems, [&](const Problem& other) {
    return other.kind == problem.kind && other.status == problem.status &&
           (is_unexplained(problem) ? is_unexplained(other)
                                    : other.known_issue == problem.known_issue) &&
           other.values_of(harness::kCall).contains(problem.call);
  });
}

bool needs_confirming(const Problem& problem, const CaseResult& unforced) {
  return is_unexplained(problem) && !shows_unforced(problem, unforced);
}

Study make_study(const Algorithms& all, const launch::Work& work,
                 const std::vector<CaseResult>& unforced, const report::Run& run,
                 const RunForced& run_forced) {
  const harness::Cases& cases = work.cases;
  const auto cases_under = [&](const Pack& pack) {
    std::set<int> indices;
    for (int index = 0; index < std::ssize(cases); ++index) {
      if (report::was_tested(unforced[index].status) && !swept_by(cases[index], pack).empty())
        indices.insert(index);
    }
    return indices;
  };
  Study study{.is_of_components = all.front().is_component()};
  Pack suitable;
  for (const Algorithm& algorithm : all) {
    if (cases_under({&algorithm}).empty()) continue;
    study.relevant.push_back(&algorithm);
    if (algorithm.why_not_in(run).empty()) suitable.push_back(&algorithm);
  }
  for (const Pack& pack : packs_of(suitable)) study.screen.push_back({pack, cases_under(pack)});
  run_forced(study.screen);
  study.alone = confirmations(study.screen, work, unforced);
  run_forced(study.alone);
  return study;
}

}  // namespace commtest::algorithms
