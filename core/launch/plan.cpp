#include "core/launch/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "core/launch/dialect.hpp"

namespace commtest::launch {
namespace {

using harness::Case;
using harness::Effect;
using harness::FaultTolerance;
using harness::Start;
using harness::Status;

constexpr int kOrdinary = 0;
constexpr int kFaultTolerant = 1;

harness::Variant with_fault_tolerance(harness::Variant variant) {
  variant.label =
      (variant.label == harness::Variant().label ? "" : variant.label + ", ") + "fault-tolerant";
  variant.fault_tolerant = true;
  return variant;
}

bool needs_fault_tolerance(const Case& test) {
  return test.needs.fault_tolerance == FaultTolerance::on || test.effect == Effect::kills;
}

// Cases of equal starts can share a job. The user's own starts at MPI_THREAD_SERIALIZED.
Start start_of_job(const Case& test) {
  return test.needs.start == Start::serialized ? Start::init : test.needs.start;
}

// A launcher's exit status need not tell of a rank that died, so where fresh jobs can be had, the
// user's own runs only what is about that very job.
bool suits_home_job(const Case& test, const Situation& situation) {
  if (situation.can_start_jobs && !test.needs.users_job) return false;
  if (start_of_job(test) != Start::init) return false;
  if (needs_fault_tolerance(test))
    return situation.home_is_fault_tolerant && !situation.can_start_jobs;
  return test.needs.fault_tolerance != FaultTolerance::off || !situation.home_is_fault_tolerant;
}

std::optional<Unrunnable> unmet_need(int index, const Case& test, const harness::Variant& variant) {
  if (needs_fault_tolerance(test) && !variant.library.no_ulfm.empty()) {
    return Unrunnable{index, Status::unsupported, variant.library.no_ulfm};
  }
  for (const auto& symbol : test.needs.symbols) {
    if (!variant.library.lacks.contains(symbol)) continue;
    return Unrunnable{index, Status::unsupported,
                      fmt::format("{} has no {}", variant.library.title(), symbol)};
  }
  if (variant.placement.ranks.value_or(test.needs.ranks) < test.needs.ranks) {
    return Unrunnable{index, Status::skip,
                      fmt::format("needs {0} ranks: run with -n {0}", test.needs.ranks)};
  }
  return std::nullopt;
}

std::string why_not_in_place(const Case& test, bool own_job) {
  if (test.effect == Effect::kills) return "it kills ranks";
  if (test.needs.start == Start::none) return "it starts MPI itself";
  if (start_of_job(test) != Start::init)
    return fmt::format("it needs {}", level_name(test.needs.start));
  if (test.needs.spare_slot) return "it spawns processes";
  if (test.effect == Effect::finalizes) return "it calls MPI_Finalize";
  if (test.effect == Effect::erroneous) return "the library's state after it is undefined";
  if (own_job) return "it can break this library";
  return needs_fault_tolerance(test) ? "it needs fault tolerance on"
                                     : "it needs fault tolerance off";
}

// Gives the case a job of its own, if it or a record says that it may end one.
std::optional<Batch> job_of_its_own(Slot slot, const Work& work, const known::PlannedJob& job,
                                    Batch model) {
  const Case& test = work.cases[slot.index];
  bool is_needed = test.effect != Effect::harmless || test.needs.start == Start::none;
  for (const known::Issue& issue : work.issues) {
    if (!issue.may_show_in(job) || !issue.ends_whole_case(test.id)) continue;
    is_needed = true;
    model.known_hang_seconds = std::max(model.known_hang_seconds, issue.deadline_seconds);
  }
  if (!is_needed) return std::nullopt;
  model.slots = {std::move(slot)};
  model.isolated = true;
  return model;
}

}  // namespace

std::vector<Batch> fresh_jobs(const std::vector<Slot>& slots, const Work& work,
                              const known::PlannedJob& job, const Batch& model) {
  std::map<std::tuple<bool, int, Start, bool>, Batch> shared;
  std::vector<Batch> isolated;
  Batch erroneous = model;
  erroneous.shares_cores = erroneous.erroneous = true;
  for (const Slot& slot : slots) {
    const Case& test = work.cases[slot.index];
    Batch batch = model;
    if (needs_fault_tolerance(test)) batch.variant = kFaultTolerant;
    // A process that starts MPI twice may connect to its peers' old ports, and end the job that has
    // taken them since.
    batch.quiet =
        test.needs.quiet_machine || (test.needs.start == Start::none && !job.uses_one_host);
    batch.shares_cores = !batch.quiet;
    batch.spawns = test.needs.spare_slot;
    if (test.effect == Effect::erroneous) {
      erroneous.slots.push_back(slot);
      erroneous.spawns |= batch.spawns;
    } else if (std::optional<Batch> own = job_of_its_own(slot, work, job, batch)) {
      isolated.push_back(std::move(*own));
    } else {
      // The main job may keep the launcher's own binding and waiting, as the user's job would.
      if (batch.variant == model.variant && start_of_job(test) == Start::init && !batch.spawns)
        batch.shares_cores &= model.shares_cores;
      const auto kind = std::tuple(batch.quiet, batch.variant, start_of_job(test), batch.spawns);
      shared.try_emplace(kind, std::move(batch)).first->second.slots.push_back(slot);
    }
  }
  // Cases known to hang go first, so that their wait overlaps the other jobs.
  std::ranges::stable_partition(
      isolated, [](const Batch& batch) { return batch.known_hang_seconds.has_value(); });
  std::vector<Batch> batches;
  for (auto& entry : shared) batches.push_back(std::move(entry.second));
  std::ranges::move(isolated, std::back_inserter(batches));
  if (!erroneous.slots.empty()) batches.push_back(std::move(erroneous));
  std::ranges::stable_partition(batches, [](const Batch& batch) { return !batch.quiet; });
  return batches;
}

Plan make_plan(const Work& work, const Situation& situation) {
  const harness::Cases& cases = work.cases;
  // The user's own job has not yet said where it runs.
  const known::PlannedJob job{
      .ranks = situation.variant.placement.ranks,
      .uses_one_host = !situation.has_home_job && seems_to_use_one_host(situation.variant)};
  Plan plan{.variants = {situation.variant, with_fault_tolerance(situation.variant)}};
  if (situation.has_home_job) {
    plan.home = {.variant = situation.home_is_fault_tolerant ? kFaultTolerant : kOrdinary,
                 .home = true};
  }
  for (int round = 0; round < work.rounds; ++round) {
    std::vector<Slot> fresh;
    for (int index = 0; index < static_cast<int>(cases.size()); ++index) {
      const Case& test = cases[index];
      const bool home_is_open = situation.has_home_job && (round == 0 || !situation.can_start_jobs);
      const bool own_job = job_of_its_own({index, round}, work, job, {}).has_value();
      if (const auto unmet = unmet_need(index, test, situation.variant)) {
        if (round == 0) plan.unrunnable.push_back(*unmet);
      } else if (home_is_open && !own_job && suits_home_job(test, situation)) {
        plan.home->slots.push_back({index, round});
      } else if (situation.can_start_jobs) {
        fresh.push_back({index, round});
      } else if (round == 0) {
        plan.unrunnable.push_back({index, Status::skip,
                                   "needs a fresh job, as " + why_not_in_place(test, own_job),
                                   true});
      }
    }
    std::ranges::move(fresh_jobs(fresh, work, job, {.shares_cores = work.rounds > 1}),
                      std::back_inserter(plan.fresh));
  }
  if (plan.home) {
    plan.home->describes_run = true;
  } else if (!plan.fresh.empty()) {
    plan.fresh.front().describes_run = true;
  }
  return plan;
}

}  // namespace commtest::launch
