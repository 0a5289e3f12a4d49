#include "core/launch/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/launch/deadlines.hpp"
#include "core/launch/dialect.hpp"
#include "core/launch/launcher.hpp"
#include "core/launch/probe.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/support/clock.hpp"
#include "core/support/machine.hpp"
#include "core/support/signals.hpp"

namespace commtest::launch {

void Supervisor::run(std::vector<Batch> batches, const std::vector<harness::Variant>& variants,
                     JobStarter& starter) {
  repeats_placement_ = !hosts_.empty();
  for (Batch& batch : batches) {
    batch.algorithms = variants.at(batch.variant).algorithms;
    tracker_.enrol(batch);
  }
  queue_.add(batches);
  while (has_work()) {
    while (auto batch = queue_.take(load())) {
      const harness::Variant& variant = variants.at(batch->variant);
      start(std::move(*batch), variant, starter);
    }
    if (!running_.empty()) wait();
    for (Running& running : running_) {
      running.job.advance();
      if (running.settled) continue;
      follow(running);
      if (running.job.is_over() || is_to_stop(running)) settle(running);
    }
    running_.remove_if([](const Running& running) { return running.job.is_gone(); });
  }
}

bool Supervisor::has_work() {
  if (const int number = stop_signal())
    queue_.close(fmt::format("the run was ended by {}", signal_name(number)));
  if (observer_.wants_pause()) queue_.close(kPaused);
  if (has_failed_fast_) queue_.close("--fail-fast ended the run at its first new problem");
  queue_.put_first(tracker_.witness_jobs());
  return !queue_.empty() || !running_.empty();
}

Load Supervisor::load() const {
  Load now{.jobs = static_cast<int>(running_.size()),
           .working = static_cast<int>(std::ranges::count(running_, false, &Running::settled)),
           .quiet = !running_.empty() && running_.front().results.batch().quiet,
           .ranks_per_host = hosts_.empty() ? ranks_.value_or(0) : 0,
           .cores = machine::cores()};
  for (const auto& host : hosts_)
    now.ranks_per_host = std::max(now.ranks_per_host, host.ranks.size());
  return now;
}

void Supervisor::start(Batch batch, harness::Variant variant, JobStarter& starter) {
  variant.oversubscribes = oversubscribes_ || batch.spawns;
  if (variant.placement.ranks || batch.apart) ranks_ = variant.placement.ranks;
  if (options_.timeout_seconds) batch.known_hang_seconds.reset();
  observer_.job_starting(variant);
  harness::JobSpec spec = spec_for(batch, variant, work_, options_.timeout_seconds, ranks_);
  spec.carried = variant.carried;
  spec.verbose = options_.verbose;
  if (!spec.steps.empty() && spec.steps.front().case_id == options_.roll_call)
    spec.roll_call = options_.roll_call;
  Asked asked{ranks_, repeats_placement_ ? hosts_ : std::vector<harness::Host>(),
              variant.library.title(), starter.promised(variant), variant.controls};
  // Trying the other PMLs takes a third of a short job, and would end in the same choice. A job
  // that starts in another way is about that start, and may choose otherwise.
  if (batch.shares_cores && spec.start == harness::Start::init && pmls_.contains(batch.variant))
    variant.environment.insert({"OMPI_MCA_pml", pmls_.at(batch.variant)});
  if (batch.spawns && (hosts_.empty() ? seems_to_use_one_host(variant) : hosts_.size() == 1)) {
    if (!loopback_.contains(batch.variant)) loopback_[batch.variant] = loopback_settings(variant);
    variant.environment.merge(Environment(loopback_.at(batch.variant)));
  }
  auto process = starter.start(variant, spec, batch.shares_cores);
  Job job(
      std::move(process), std::move(spec),
      {variant.fault_tolerant, options_.verbose, std::move(asked)},
      [this, slots = batch.slots](int step, const std::string& json) {
        observer_.published(slots[step], json);
      },
      [this](std::string_view line) { return observer_.expects_output(line); });
  running_.push_back({{std::move(batch), variant.label, hosts_, observer_, tracker_},
                      std::move(job),
                      variant.oversubscribes});
}

void Supervisor::wait() const {
  std::vector<pollfd> descriptors;
  double alarm = std::numeric_limits<double>::infinity();
  for (const Running& running : running_) {
    running.job.list_descriptors(descriptors);
    alarm = std::min(alarm, is_to_stop(running) && !running.settled ? 0 : running.job.next_alarm());
  }
  wait_for_event(descriptors, alarm - monotonic_seconds());
}

void Supervisor::follow(Running& running) {
  const JobLog& log = running.job.log();
  if (!running.job.is_as_asked()) return;
  if (hosts_.empty()) hosts_ = log.hello()->hosts;
  if (const auto& facts = log.hello()->facts; facts && !facts->pml.empty())
    pmls_.insert({running.results.batch().variant, facts->pml});
  ranks_ = log.size();
  running.results.follow(log);
  has_failed_fast_ |= work_.fails_fast && running.results.has_new_problem(log);
  has_failed_fast_ |= work_.fails_fast && tracker_.has_new_problem();
}

bool Supervisor::is_to_stop(const Running& running) const {
  return stop_signal() != 0 || has_failed_fast_ ||
         (running.results.batch().paired && queue_.is_closed());
}

void Supervisor::settle(Running& running) {
  running.settled = true;
  const auto trouble = has_failed_fast_ && !running.job.is_over()
                           ? std::nullopt
                           : running.job.trouble(is_to_stop(running));
  if (trouble && !running.oversubscribes && !running.results.came_up() &&
      complains_of_slots(trouble->problem.symptom)) {
    oversubscribes_ = true;
    queue_.job_ended(running.results.batch(), {});
    running.job.stop();
    return;
  }
  Batch rest = running.results.conclude(running.job.log(), trouble, running.job.suspects());
  tracker_.job_ended(rest);
  has_failed_fast_ |= work_.fails_fast && tracker_.has_new_problem();
  queue_.job_ended(std::move(rest), {running.results.came_up(), trouble.has_value(),
                                     ranks_.value_or(options_.default_ranks)});
  if (trouble || is_to_stop(running)) observer_.about_to_stop_processes();
  running.job.stop();
}

}  // namespace commtest::launch
