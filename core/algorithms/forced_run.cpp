#include "core/algorithms/forced_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/report/causes.hpp"
#include "core/support/text.hpp"

namespace commtest::algorithms {
namespace {

using harness::Problem;

std::vector<harness::TrialPattern> trials_to_leave_out(
    const ForcedRun& forced_run, const launch::Work& work,
    const std::vector<report::CaseResult>& unforced) {
  std::vector<harness::TrialPattern> left_out;
  // Between two groups, a call is made of other collectives within each.
  if (!forced_run.pack.front()->is_inter() && !forced_run.pack.front()->is_component())
    left_out.push_back({{"*"}, {"*"}, {{"comm", {{"*intercommunicator*"}}}}});
  for (const Algorithm* algorithm : forced_run.pack) {
    if (algorithm->limit == Limit::commutative)
      left_out.push_back({{"*"}, algorithm->calls(), {{"op", {{"*non-commutative*"}}}}});
    if (algorithm->limit == Limit::halving_blocks)
      left_out.push_back({{"*"}, algorithm->calls(), {{"blocks", {{"other"}}}}});
  }
  for (const int index : forced_run.cases) {
    for (const Problem& problem : unforced[index].problems) {
      if (problem.ended_job() && is_unexplained(problem))
        left_out.push_back({{work.cases[index].id}, {problem.function}});
    }
  }
  return left_out;
}

std::set<std::string> defects_shown(const std::vector<report::CaseResult>& unforced) {
  std::set<std::string> ids;
  for (const report::CaseResult& result : unforced) {
    for (const report::KnownDefect& defect : result.known) ids.insert(defect.id);
  }
  return ids;
}

}  // namespace

bool is_unexplained(const Problem& problem) {
  return report::is_new(problem) || problem.known_issue == report::kBaselineIssue;
}

Pack swept_by(const harness::Case& test, const Pack& pack) {
  Pack swept;
  std::ranges::copy_if(pack, std::back_inserter(swept), [&](const Algorithm* algorithm) {
    if (algorithm->is_component())
      return std::ranges::count(algorithm->traffic, test.swept.traffic) > 0;
    return std::ranges::count(algorithm->is_inter() ? test.swept.inter : test.swept.intra,
                              algorithm->collective()) > 0;
  });
  return swept;
}

launch::Plan plan_for(const ForcedRuns& forced_runs, const launch::Work& work,
                      const std::vector<report::CaseResult>& unforced,
                      const harness::Variant& ordinary, int ranks) {
  launch::Plan plan;
  const std::set<std::string> witnessed = defects_shown(unforced);
  for (int number = 0; number < std::ssize(forced_runs); ++number) {
    const ForcedRun& forced_run = forced_runs[number];
    harness::Variant& variant = plan.variants.emplace_back(forcing(forced_run.pack, ordinary));
    launch::Batch shared{.variant = number,
                         .shares_cores = true,
                         .describes_run = !variant.controls.empty(),
                         .left_out = trials_to_leave_out(forced_run, work, unforced),
                         .witnessed = witnessed};
    for (const Algorithm* algorithm : forced_run.pack) {
      for (std::string& call : algorithm->calls()) shared.forced_calls.insert(std::move(call));
      if (!algorithm->notice.empty())
        variant.environment["MPIR_CVAR_COLLECTIVE_FALLBACK"] = "print";
    }
    std::vector<launch::Slot> slots;
    for (const int index : forced_run.cases) slots.push_back({index, number});
    std::ranges::move(launch::fresh_jobs(slots, work, {variant.algorithms, ranks}, shared),
                      std::back_inserter(plan.fresh));
  }
  const std::vector<launch::Batch> one_round = plan.fresh;
  for (int round = 1; round < work.rounds; ++round)
    std::ranges::copy(one_round, std::back_inserter(plan.fresh));
  return plan;
}

void ForcedRecorder::job_starting(const harness::Variant& variant) {
  report::list_variant(variant, report_.run);
}

bool ForcedRecorder::expects_output(std::string_view line) {
  if (line.starts_with("User set collective algorithm is not usable")) return true;
  if (!line.ends_with("cannot be applied.")) return false;
  for (ForcedRun& forced_run : forced_runs_) {
    for (const Algorithm* algorithm : forced_run.pack) {
      if (!algorithm->notice.empty() && line.ends_with(algorithm->notice))
        forced_run.replaced.insert(algorithm);
    }
  }
  return true;
}

void ForcedRecorder::finished(const launch::Slot& slot, const launch::CaseRun& run,
                              const std::vector<harness::Host>& hosts) {
  const ForcedRun& forced_run = forced_runs_[slot.round];
  const harness::Case& test = work_.cases[slot.index];
  const Pack swept = swept_by(test, forced_run.pack);
  const auto attribute = [&](Problem& problem) {
    for (const Algorithm* algorithm : swept) {
      if (forced_run.pack.size() > 1 &&
          !algorithm->serves(problem.function.empty() ? problem.call : problem.function))
        continue;
      problem.algorithm = algorithm->name();
      problem.forced_by = algorithm->settings();
    }
  };
  launch::CaseRun attributed = run;
  std::ranges::for_each(attributed.outcome.problems, attribute);
  if (attributed.trouble) attribute(*attributed.trouble);
  // A library lists components for hardware that these hosts lack.
  if (swept.front()->is_component() && run.trouble && run.trouble->call == "MPI_Init") {
    attributed = {.outcome = {.unsupported = kDoesNotStart}};
  } else if (!swept.front()->is_component() && run.outcome.checks == 0 &&
             run.outcome.trials.total() == 0)
    attributed.outcome.skipped = "it makes no forced call";
  add_run(slot, launch::judge(test.id, attributed, hosts, work_.issues));
}

void ForcedRecorder::abandoned(const launch::Slot& slot, const std::string& reason) {
  add_run(slot, {.id = work_.cases[slot.index].id, .message = reason});
}

void ForcedRecorder::add_run(const launch::Slot& slot, report::CaseResult run) {
  launch::Repeats& runs = runs_[{slot.round, slot.index}];
  runs.add(std::move(run));
  forced_runs_[slot.round].results[slot.index] = runs.combined(work_.issues);
}

void ForcedRecorder::job_failed(const std::string& message) {
  report_.findings.push_back(
      {report::Severity::error, report::kJobFailure, {}, "in a forced run: " + message});
}

void ForcedRecorder::job_failed_after(const launch::Slot& last, const std::string& message) {
  forced_runs_[last.round].late_failure = message;
}

}  // namespace commtest::algorithms
