#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/launch/trial_tracker.hpp"

namespace commtest::launch {

// What is running now.
struct Load {
  int jobs = 0;            // with those that are being stopped
  int working = 0;         // without them
  bool quiet = false;      // one of them must be alone
  int ranks_per_host = 0;  // of a job; 0 if not known yet
  int cores = 1;
};

// How a job ended.
struct JobEnd {
  bool came_up = false;        // it got through MPI_Init with the right size
  bool stopped_short = false;  // by a crash, a hang or a failed launch
  int ranks = 0;               // for messages
};

// Decides which batch starts when, and what becomes of the slots that a job left undone.
class JobQueue {
 public:
  explicit JobQueue(TrialTracker& tracker) : tracker_(tracker) {}

  void add(const std::vector<Batch>& batches);
  void put_first(const std::vector<Batch>& batches);
  bool empty() const { return waiting_.empty(); }
  bool is_closed() const { return !closed_because_.empty(); }

  // The next batch, if there is room for it.
  std::optional<Batch> take(const Load& load);

  // `rest` is the job's batch with only the slots that have no result. They go to a new job, unless
  // that could not work either.
  void job_ended(Batch rest, const JobEnd& end);

  // Abandons all that waits or will be added. The first reason stands.
  void close(const std::string& reason);

 private:
  void abandon(const Batch& batch, const std::string& reason);

  TrialTracker& tracker_;
  std::deque<Batch> waiting_;
  std::set<int> variants_that_came_up_;
  std::string closed_because_;
};

}  // namespace commtest::launch
