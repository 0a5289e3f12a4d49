#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/launch/job_log.hpp"
#include "core/launch/trial_tracker.hpp"

namespace commtest::launch {

// Tells the tracker what the journal of one job says about each slot of its batch, in order.
class BatchResults {
 public:
  // `hosts` are those of an earlier job, which stand in until this one has named its own.
  BatchResults(Batch batch, std::string variant, std::vector<harness::Host> hosts,
               Observer& observer, TrialTracker& tracker);

  const Batch& batch() const { return batch_; }
  bool came_up() const { return came_up_; }

  // For a job that has come up with the right size: passes on what is new.
  void follow(const JobLog& log);

  // Whether the case under way has sent a problem that nothing excuses.
  bool has_new_problem(const JobLog& log);

  // For a job that is over. Trouble goes to the first slot that has no result, if there is one.
  // Returns the batch with the slots that are left.
  Batch conclude(const JobLog& log, std::optional<Trouble> trouble,
                 std::vector<std::string> suspects);

 private:
  void finish_next(const JobLog& log, std::optional<Trouble> trouble);

  Batch batch_;
  std::string variant_;
  std::vector<harness::Host> hosts_;
  std::vector<std::string> suspects_;
  Observer& observer_;
  TrialTracker& tracker_;
  std::pair<int, std::size_t> problems_seen_;  // the step, and how many of its problems
  bool has_new_problem_ = false;
  bool came_up_ = false;
  int announced_ = 0;  // slots
  int finished_ = 0;
  double step_started_;
};

}  // namespace commtest::launch
