#include "core/launch/deadlines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/launch/dialect.hpp"

namespace commtest::launch {
namespace {

constexpr double kDefaultStepSeconds = 60;
constexpr double kMinStartSeconds = 10;
constexpr double kMinSetUpSeconds = 1.5;  // until the first trial, however short their deadline
constexpr double kMinFinalizeSeconds = 5;
constexpr double kExtraSecondsPerRank = 0.25;
constexpr double kMaxExtraSeconds = 600;
constexpr double kThoroughFactor = 10;
constexpr int kAssumedRanks = 64;  // where only the launcher knows

double extra_seconds(int ranks) { return std::min(kMaxExtraSeconds, kExtraSecondsPerRank * ranks); }

double case_seconds(const harness::Case& test, const Work& work,
                    std::optional<double> timeout_seconds, std::optional<int> ranks) {
  return timeout_seconds.value_or(
      (test.timeout_seconds + test.seconds_per_rank * ranks.value_or(kAssumedRanks)) *
      (work.settings.thorough ? kThoroughFactor : 1));
}

// What the workers need of the records: to hold trials, and to tell known sightings from others
// before they merge. What takes a regular expression, or is a baseline's, the driver judges alone.
std::vector<harness::Expectation> expectations_for(const Batch& batch, const Work& work,
                                                   const known::PlannedJob& job) {
  std::vector<harness::Expectation> all;
  for (const known::Issue& issue : work.issues) {
    if (!issue.may_show_in(job) || issue.defect.id == report::kBaselineIssue) continue;
    harness::Expectation expected = issue.expected_under(job.forced_algorithms);
    std::erase_if(expected.trials, [&](const harness::TrialPattern& pattern) {
      return has_regex(pattern.arguments) ||
             std::ranges::none_of(batch.slots, [&](const Slot& slot) {
               return pattern.concerns(work.cases[slot.index].id);
             });
    });
    for (harness::TrialPattern& pattern : expected.trials)
      std::erase_if(pattern.outcomes, harness::has_regex);
    if (!expected.trials.empty()) all.push_back(std::move(expected));
  }
  return all;
}

}  // namespace

double start_seconds(std::optional<double> timeout_seconds, int ranks) {
  return std::max(timeout_seconds.value_or(kDefaultStepSeconds), kMinStartSeconds) +
         extra_seconds(ranks);
}

harness::JobSpec spec_for(const Batch& batch, const harness::Variant& variant, const Work& work,
                          std::optional<double> timeout_seconds, std::optional<int> ranks) {
  std::random_device random;
  harness::JobSpec spec{fmt::format("commtest-{:08x}{:08x}", random(), random()), work.settings};
  spec.describes_run = batch.describes_run;
  // A trial takes longer with more ranks, and must not be taken for the known hang.
  const double slowness = std::max(1.0, ranks.value_or(1) / 8.0);
  const double trial_seconds = batch.known_hang_seconds.value_or(0) * slowness;
  for (const Slot& slot : batch.slots) {
    const harness::Case& test = work.cases[slot.index];
    const double usual = case_seconds(test, work, timeout_seconds, ranks);
    const double short_wait = std::max(trial_seconds, kMinSetUpSeconds * slowness);
    spec.steps.push_back(
        {test.id, trial_seconds > 0 ? std::min(usual, short_wait) : usual, slot.progress});
    spec.start = std::max(spec.start, test.needs.start);
  }
  // It might make the spec too long for an argument, and the rest comes through MPI.
  if (spec.start == harness::Start::none) spec.settings.table.reset();
  for (const auto& [suite, options] : batch.suite_options)
    spec.settings.suite_options[suite] = options;
  spec.trials = {
      expectations_for(batch, work, {variant.algorithms, ranks, seems_to_use_one_host(variant)}),
      batch.witness.defect,
      batch.witness.function,
      batch.forced_calls,
      batch.left_out,
      trial_seconds};
  const double step = timeout_seconds.value_or(kDefaultStepSeconds);
  spec.start_seconds = start_seconds(timeout_seconds, ranks.value_or(1));
  const double last = batch.isolated ? std::min(step, spec.steps.back().timeout_seconds) : step;
  spec.finalize_seconds = std::max(last, kMinFinalizeSeconds) + extra_seconds(ranks.value_or(1));
  return spec;
}

}  // namespace commtest::launch
