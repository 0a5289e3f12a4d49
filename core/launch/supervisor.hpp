#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/launch/batch_results.hpp"
#include "core/launch/job.hpp"
#include "core/launch/job_queue.hpp"
#include "core/launch/options.hpp"

namespace commtest::launch {

// The driver's loop: starts the jobs that the queue releases, and waits on all of them at once.
class Supervisor {
 public:
  Supervisor(const Work& work, const Options& options, Observer& observer)
      : work_(work),
        options_(options),
        observer_(observer),
        tracker_(work, observer),
        queue_(tracker_) {}

  // Returns when each slot has a result or is abandoned, and the processes have ended. What closed
  // the queue in one call holds for the next, whose jobs must also have the hosts of the first.
  void run(std::vector<Batch> batches, const std::vector<harness::Variant>& variants,
           JobStarter& starter);

  // Of the first job that came up.
  const std::vector<harness::Host>& hosts() const { return hosts_; }

 private:
  struct Running {
    BatchResults results;
    Job job;
    bool oversubscribes = false;
    bool settled = false;
  };

  bool has_work();
  Load load() const;
  void start(Batch batch, harness::Variant variant, JobStarter& starter);
  void wait() const;
  void follow(Running& running);
  bool is_to_stop(const Running& running) const;
  void settle(Running& running);

  const Work& work_;
  const Options& options_;
  Observer& observer_;
  TrialTracker tracker_;
  JobQueue queue_;
  bool has_failed_fast_ = false;
  std::list<Running> running_;
  std::optional<int> ranks_;  // as asked for, or as the first job turned out
  std::vector<harness::Host> hosts_;
  std::map<int, std::string> pmls_;      // by variant, as Open MPI chose for its first job
  std::map<int, Environment> loopback_;  // by variant, for its jobs that spawn
  bool repeats_placement_ = false;
  // Only once a launcher has refused, since Open MPI then stops binding ranks.
  bool oversubscribes_ = false;
};

}  // namespace commtest::launch
