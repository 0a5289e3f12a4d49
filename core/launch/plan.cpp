#include "core/launch/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace commtest::launch {
namespace {

using harness::Case;
using harness::Effect;
using harness::FaultTolerance;
using report::Status;

bool needs_fault_tolerance(const Case& test) {
  return test.needs.fault_tolerance == FaultTolerance::on || test.effect == Effect::kills;
}

bool needs_own_job(const Case& test, const known::Issues& issues, const Situation& situation) {
  if (test.effect == Effect::opens) return false;
  return test.effect != Effect::harmless || std::ranges::any_of(issues, [&](const auto& issue) {
           return issue.ends_job() && issue.concerns(test.id) &&
                  (!situation.ranks || issue.shows_at(*situation.ranks));
         });
}

bool suits_home_job(const Case& test, const Situation& situation) {
  if (needs_fault_tolerance(test))
    return situation.home_is_fault_tolerant && !situation.can_start_jobs;
  return test.needs.fault_tolerance != FaultTolerance::off || !situation.home_is_fault_tolerant;
}

std::optional<Unrunnable> unmet_need(int index, const Case& test, const Situation& situation) {
  if (needs_fault_tolerance(test) && !situation.library.no_ulfm.empty()) {
    return Unrunnable{index, Status::unsupported, situation.library.no_ulfm};
  }
  for (const auto& symbol : test.needs.symbols) {
    if (situation.has_symbol(symbol)) continue;
    return Unrunnable{index, Status::unsupported,
                      fmt::format("{} has no {}", situation.library.title(), symbol)};
  }
  if (situation.ranks && *situation.ranks < test.needs.ranks) {
    return Unrunnable{index, Status::skip,
                      fmt::format("needs {0} ranks: run with -n {0}", test.needs.ranks)};
  }
  return std::nullopt;
}

std::string why_not_in_place(const Case& test, bool own_job) {
  if (test.effect == Effect::kills) return "it kills ranks";
  if (test.effect == Effect::finalizes) return "it calls MPI_Finalize";
  if (own_job) return "it can break this library";
  return needs_fault_tolerance(test) ? "it needs fault tolerance on"
                                     : "it needs fault tolerance off";
}

}  // namespace

Plan make_plan(const harness::Cases& cases, int rounds, const known::Issues& issues,
               const Situation& situation) {
  Plan plan;
  for (int round = 0; round < rounds; ++round) {
    std::map<std::pair<bool, bool>, Batch> shared;
    std::vector<Batch> isolated;
    for (int index = 0; index < static_cast<int>(cases.size()); ++index) {
      const Case& test = cases[index];
      const bool own_job = needs_own_job(test, issues, situation);
      const bool home_is_open = situation.has_home_job && (round == 0 || !situation.can_start_jobs);
      const bool tolerant = needs_fault_tolerance(test);
      const bool quiet = test.needs.quiet_machine;

      if (const auto unmet = unmet_need(index, test, situation)) {
        if (round == 0) plan.unrunnable.push_back(*unmet);
      } else if (home_is_open && !own_job && suits_home_job(test, situation)) {
        plan.home.slots.push_back({index, round});
      } else if (!situation.can_start_jobs) {
        if (round > 0) continue;
        plan.unrunnable.push_back({index, Status::skip,
                                   "needs a fresh job, as " + why_not_in_place(test, own_job),
                                   true});
      } else if (test.effect == Effect::opens) {
        plan.fresh.push_back({{{index, round}}, {}, true, true});
      } else if (own_job) {
        isolated.push_back({{{index, round}}, {tolerant, !quiet}, quiet, true});
      } else {
        // The main job keeps the launcher's own binding and waiting, as the user's job would.
        Batch& batch = shared[{quiet, tolerant}];
        batch.kind = {tolerant, !quiet && (tolerant || rounds > 1)};
        batch.quiet = quiet;
        batch.slots.push_back({index, round});
      }
    }
    // Cases known to hang go first, so that their wait overlaps the other jobs.
    std::ranges::stable_partition(isolated, [&](const Batch& batch) {
      return std::ranges::any_of(issues, [&](const auto& issue) {
        return issue.deadline_seconds && issue.concerns(cases[batch.slots.front().index].id);
      });
    });
    std::vector<Batch> batches;
    for (auto& entry : shared) batches.push_back(std::move(entry.second));
    std::ranges::move(isolated, std::back_inserter(batches));
    std::ranges::stable_partition(batches, [](const Batch& batch) { return !batch.quiet; });
    std::ranges::move(batches, std::back_inserter(plan.fresh));
  }
  return plan;
}

}  // namespace commtest::launch
