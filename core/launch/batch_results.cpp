#include "core/launch/batch_results.hpp"

#include <algorithm>

#include "core/support/clock.hpp"

namespace commtest::launch {

BatchResults::BatchResults(Batch batch, std::string variant, std::vector<harness::Host> hosts,
                           Observer& observer, TrialTracker& tracker)
    : batch_(std::move(batch)),
      variant_(std::move(variant)),
      hosts_(std::move(hosts)),
      observer_(observer),
      tracker_(tracker),
      step_started_(monotonic_seconds()) {}

void BatchResults::follow(const JobLog& log) {
  if (!std::exchange(came_up_, true)) observer_.job_started(*log.hello());
  const int cases = log.finalize_step();
  while (finished_ < cases - (batch_.isolated ? 1 : 0) && log.is_complete(finished_))
    finish_next(log, std::nullopt);
  for (; announced_ < cases && announced_ <= log.current_step(); ++announced_) {
    step_started_ = monotonic_seconds();
    observer_.case_started(batch_.slots[announced_]);
  }
}

bool BatchResults::has_new_problem(const JobLog& log) {
  if (!came_up_ || finished_ >= std::ssize(batch_.slots) || log.has_death()) return false;
  const std::pair now(finished_, log.problems_sent(finished_));
  if (std::exchange(problems_seen_, now) != now) {
    has_new_problem_ = std::ranges::any_of(log.outcome(finished_).problems, [&](const auto& one) {
      return tracker_.is_new(batch_.slots[finished_], one, log.hello()->hosts);
    });
  }
  return has_new_problem_;
}

Batch BatchResults::conclude(const JobLog& log, std::optional<Trouble> trouble,
                             std::vector<std::string> suspects) {
  suspects_ = std::move(suspects);
  const bool excused = trouble && batch_.erroneous && came_up_;
  if (excused) trouble->problem.status = harness::Status::warn;
  if (finished_ == std::ssize(batch_.slots)) {
    if (trouble && !excused && batch_.slots.empty()) {
      observer_.job_failed(trouble->problem.text());
    } else if (trouble && !excused) {
      observer_.job_failed_after(batch_.slots.back(), trouble->problem.text());
    }
  } else if (trouble || has_new_problem_ ||
             (batch_.isolated && log.said_bye() && log.is_complete(finished_))) {
    finish_next(log, std::move(trouble));
  }
  Batch rest = batch_;
  rest.slots.erase(rest.slots.begin(), rest.slots.begin() + finished_);
  return rest;
}

void BatchResults::finish_next(const JobLog& log, std::optional<Trouble> trouble) {
  const int step = finished_;
  const bool is_complete = log.is_complete(step);
  const double seconds = is_complete ? log.seconds(step) : monotonic_seconds() - step_started_;
  Attempt attempt = {{log.outcome(step), seconds, std::nullopt, variant_, suspects_},
                     std::move(trouble),
                     is_complete,
                     log.has_trials(step),
                     log.hello() != nullptr ? log.hello()->hosts : hosts_,
                     log.has_lost_result(step)};
  if (!tracker_.take(std::move(attempt), batch_.slots[step], batch_)) ++finished_;
}

}  // namespace commtest::launch
