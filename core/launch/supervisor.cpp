#include "core/launch/supervisor.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "core/launch/signal_watch.hpp"
#include "core/support/clock.hpp"
#include "core/support/signals.hpp"

namespace commtest::launch {
namespace {

using report::Status;

// Most of a launch is waiting, so a few jobs share the cores.
constexpr int kMaxJobs = 4;
constexpr int kMaxRanksPerCore = 8;

constexpr double kDefaultStepSeconds = 60;
constexpr double kMinStartSeconds = 10;
constexpr double kMinFinalizeSeconds = 5;
constexpr double kExtraSecondsPerRank = 0.25;
constexpr double kMaxExtraSeconds = 600;
constexpr double kThoroughFactor = 10;

constexpr const char* kOpeningFailed = "the run ended with its first case, which has the cause";

std::string interrupted() {
  return fmt::format("the run was ended by {}", signal_name(stop_signal()));
}

double extra_seconds(int ranks) { return std::min(kMaxExtraSeconds, kExtraSecondsPerRank * ranks); }

}  // namespace

double start_seconds(std::optional<double> timeout_seconds, int ranks) {
  return std::max(timeout_seconds.value_or(kDefaultStepSeconds), kMinStartSeconds) +
         extra_seconds(ranks);
}

double Supervisor::timeout_for(const harness::Case& test) const {
  double seconds = options_.timeout_seconds.value_or(
      test.timeout_seconds * (work_.settings.thorough ? kThoroughFactor : 1));
  for (const auto& issue : work_.issues) {
    if (issue.deadline_seconds && issue.concerns(test.id) && (!ranks_ || issue.shows_at(*ranks_))) {
      // The case's set-up takes longer with more ranks, and must not be taken for the known hang.
      seconds =
          std::min(seconds, *issue.deadline_seconds * std::max(1.0, ranks_.value_or(1) / 8.0));
    }
  }
  return seconds;
}

harness::JobSpec Supervisor::spec_for(const Batch& batch) const {
  std::random_device random;
  harness::JobSpec spec{fmt::format("commtest-{:08x}{:08x}", random(), random()), work_.settings};
  for (const Slot& slot : batch.slots) {
    const harness::Case& test = work_.cases[slot.index];
    spec.steps.push_back({test.id, timeout_for(test)});
    spec.threads = spec.threads || test.needs.threads;
  }
  const double step = options_.timeout_seconds.value_or(kDefaultStepSeconds);
  spec.start_seconds = start_seconds(options_.timeout_seconds, ranks_.value_or(1));
  const double last = batch.isolated ? std::min(step, spec.steps.front().timeout_seconds) : step;
  spec.finalize_seconds = std::max(last, kMinFinalizeSeconds) + extra_seconds(ranks_.value_or(1));
  return spec;
}

bool Supervisor::run_home(const Batch& batch, const harness::JobSpec& spec, JobProcess process) {
  add_job(batch, spec, std::move(process), true);
  while (!running_.empty()) turn();
  return home_whole_;
}

void Supervisor::run_fresh(const std::vector<Batch>& batches, const Launcher& launcher) {
  queue_.assign(batches.begin(), batches.end());
  while (!queue_.empty() || !running_.empty()) {
    while (!queue_.empty() && (stop_signal() != 0 || has_room_for(queue_.front()))) {
      Batch batch = std::move(queue_.front());
      queue_.pop_front();
      if (stop_signal() != 0) {
        abandon(batch.slots, interrupted());
        continue;
      }
      const harness::JobSpec spec = spec_for(batch);
      JobProcess process =
          start_launcher(launcher.command(batch.kind, spec), launcher.environment(batch.kind));
      add_job(std::move(batch), spec, std::move(process), false);
    }
    if (!running_.empty()) turn();
  }
  kill_descendants(getpid());
  while (wait(nullptr) > 0) continue;
}

void Supervisor::abandon(const std::vector<Batch>& batches, const std::string& reason) {
  for (const Batch& batch : batches) abandon(batch.slots, reason);
}

void Supervisor::abandon(const std::vector<Slot>& slots, const std::string& reason) {
  for (const Slot& slot : slots) {
    observer_.finished(slot, {.trouble = Trouble{0, Status::not_run, reason}}, hosts_);
  }
}

std::string Supervisor::home_job_ended() const {
  if (opening_failed_) return kOpeningFailed;
  return fmt::format(
      "the job ended before this case. To go on after a crash or a hang, let commtest start its "
      "own "
      "jobs: commtest -n {}, with no launcher and no --in-place",
      ranks_.value_or(options_.default_ranks));
}

void Supervisor::add_job(Batch batch, const harness::JobSpec& spec, JobProcess process, bool home) {
  Running& running = running_.emplace_back();
  running.batch = std::move(batch);
  running.home = home;
  running.step_started = monotonic_seconds();
  running.job.emplace(std::move(process), spec,
                      Job::Traits{running.batch.kind.fault_tolerant, options_.verbose, ranks_},
                      [this, &running](int step, const std::string& json) {
                        observer_.published(running.batch.slots[step], json);
                      });
}

bool Supervisor::has_room_for(const Batch& batch) const {
  if (running_.empty()) return true;
  if (batch.quiet || running_.front().batch.quiet) return false;
  int per_host = hosts_.empty() ? ranks_.value_or(0) : 0;
  for (const auto& host : hosts_) per_host = std::max(per_host, host.ranks.size());
  if (per_host == 0) return false;
  const long limit =
      std::min<long>(kMaxJobs, kMaxRanksPerCore * sysconf(_SC_NPROCESSORS_ONLN) / per_host);
  return std::ranges::count(running_, false, &Running::settled) < limit;
}

void Supervisor::turn() {
  std::vector<pollfd> descriptors;
  double alarm = std::numeric_limits<double>::infinity();
  for (const Running& running : running_) {
    running.job->list_descriptors(descriptors);
    alarm = std::min(alarm, running.job->next_alarm());
  }
  const bool must_settle =
      stop_signal() != 0 && std::ranges::count(running_, false, &Running::settled) > 0;
  wait_for_event(descriptors, must_settle ? 0 : alarm - monotonic_seconds());

  for (Running& running : running_) {
    running.job->advance();
    if (running.settled) continue;
    if (running.job->is_over() || stop_signal() != 0) {
      settle(running);
    } else {
      report_progress(running);
    }
  }
  running_.remove_if([](const Running& running) { return running.job->is_gone(); });
}

void Supervisor::report_progress(Running& running) {
  const JobLog& log = running.job->log();
  if (log.hello() == nullptr || (ranks_ && log.size() != *ranks_)) return;
  if (!std::exchange(running.greeted, true)) {
    launches_that_worked_.insert(running.batch.kind.fault_tolerant);
    if (hosts_.empty()) hosts_ = log.hello()->hosts;
    ranks_ = log.size();
    observer_.job_started(*log.hello());
  }
  const int cases = log.finalize_step();
  while (!running.batch.isolated && running.reported < cases && log.is_complete(running.reported)) {
    report(running, std::nullopt, running.reported);
  }
  for (; running.announced < cases && running.announced <= log.current_step();
       ++running.announced) {
    running.step_started = monotonic_seconds();
    observer_.case_started(running.batch.slots[running.announced]);
  }
}

void Supervisor::settle(Running& running) {
  report_progress(running);
  running.settled = true;
  const auto& slots = running.batch.slots;
  const auto trouble = running.job->trouble(stop_signal() != 0);
  if (trouble) {
    blame(running, *trouble);
  } else if (running.job->is_over() && running.job->log().said_bye() && running.batch.isolated) {
    report(running, std::nullopt, 0);
  }

  Batch rest = running.batch;
  rest.slots.assign(slots.begin() + running.reported, slots.end());
  const bool tolerant = running.batch.kind.fault_tolerant;
  const bool opening =
      !slots.empty() && work_.cases[slots.front().index].effect == harness::Effect::opens;
  if (running.home) home_whole_ = !trouble;
  if (opening && trouble && !running.greeted) opening_failed_ = true;
  if (stop_signal() != 0 && !trouble) {
    abandon(rest.slots, interrupted());
  } else if (running.home) {
    abandon(rest.slots, home_job_ended());
  } else if (!launches_that_worked_.contains(tolerant)) {
    // Every further launch of this kind would fail the same way, perhaps after a long wait.
    const std::string reason =
        opening_failed_ ? kOpeningFailed : "no job could be started; an earlier case has the cause";
    abandon(rest.slots, reason);
    std::erase_if(queue_, [&](const Batch& batch) {
      const bool doomed = batch.kind.fault_tolerant == tolerant || opening_failed_;
      if (doomed) abandon(batch.slots, reason);
      return doomed;
    });
  } else if (!rest.slots.empty()) {
    queue_.push_front(std::move(rest));
  }
  if (trouble || stop_signal() != 0) observer_.about_to_stop_processes();
  running.job->stop();
}

void Supervisor::blame(Running& running, const Trouble& trouble) {
  const bool case_is_open = running.reported < static_cast<int>(running.batch.slots.size());
  if (case_is_open) {
    report(running, trouble, running.reported);
  } else {
    observer_.job_failed(trouble.message);
  }
}

void Supervisor::report(Running& running, const std::optional<Trouble>& trouble, int step) {
  const JobLog& log = running.job->log();
  const double seconds = trouble ? monotonic_seconds() - running.step_started : log.seconds(step);
  observer_.finished(running.batch.slots[step], {log.outcome(step), seconds, trouble},
                     log.hello() != nullptr ? log.hello()->hosts : hosts_);
  running.reported = step + 1;
}

}  // namespace commtest::launch
