#include "core/launch/job_queue.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace commtest::launch {
namespace {

// Most of a launch is waiting, so a few jobs share the cores.
constexpr int kMaxJobs = 5;
constexpr int kMaxRanksPerCore = 10;
constexpr int kMaxJobsApart = 32;

bool has_room_for(const Batch& batch, const Load& load) {
  if (load.jobs == 0 || batch.paired) return true;
  if (batch.apart) return load.working < kMaxJobsApart;
  if (batch.quiet || load.quiet || load.ranks_per_host == 0) return false;
  return load.working < std::min(kMaxJobs, kMaxRanksPerCore * load.cores / load.ranks_per_host);
}

}  // namespace

void JobQueue::add(const std::vector<Batch>& batches) {
  waiting_.insert(waiting_.end(), batches.begin(), batches.end());
  if (!closed_because_.empty()) close(closed_because_);
}

void JobQueue::put_first(const std::vector<Batch>& batches) {
  waiting_.insert(waiting_.begin(), batches.begin(), batches.end());
  if (!closed_because_.empty()) close(closed_because_);
}

std::optional<Batch> JobQueue::take(const Load& load) {
  if (waiting_.empty() || !has_room_for(waiting_.front(), load)) return std::nullopt;
  Batch batch = std::move(waiting_.front());
  waiting_.pop_front();
  return batch;
}

void JobQueue::job_ended(Batch rest, const JobEnd& end) {
  if (end.came_up) variants_that_came_up_.insert(rest.variant);
  const int variant = rest.variant;
  if (end.stopped_short && rest.home) {
    close(fmt::format(
        "the job ended before this case. To go on after a crash or a hang, let commtest start its "
        "own jobs: commtest -n {}, with no launcher and no --in-place",
        end.ranks));
  }
  if (end.stopped_short && rest.paired) close("a job of the pair ended early");
  if (!rest.slots.empty()) waiting_.push_front(std::move(rest));

  if (!closed_because_.empty()) {
    close(closed_because_);
  } else if (end.stopped_short && !variants_that_came_up_.contains(variant)) {
    // Every further launch of this variant would fail the same way, perhaps after a long wait.
    std::erase_if(waiting_, [&](const Batch& batch) {
      if (batch.variant == variant)
        abandon(batch, "no job could be started; an earlier case has the cause");
      return batch.variant == variant;
    });
  }
}

void JobQueue::close(const std::string& reason) {
  if (closed_because_.empty()) closed_because_ = reason;
  for (const Batch& batch : std::exchange(waiting_, {})) abandon(batch, closed_because_);
}

void JobQueue::abandon(const Batch& batch, const std::string& reason) {
  for (const Slot& slot : batch.slots) tracker_.abandon(slot, batch, reason);
}

}  // namespace commtest::launch
