#pragma once

#include <deque>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/launch/job.hpp"
#include "core/launch/launcher.hpp"
#include "core/launch/options.hpp"
#include "core/launch/plan.hpp"
#include "core/launch/verdict.hpp"

namespace commtest::launch {

// What the launch and MPI_Init may take.
double start_seconds(std::optional<double> timeout_seconds, int ranks);

struct Work {
  const harness::Cases& cases;
  const harness::Settings& settings;
  const known::Issues& issues;  // those that concern the library
  int rounds = 1;
};

// Every slot gets exactly one finished(), unless its case got cannot_run().
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void cannot_run(const Unrunnable& entry) = 0;
  virtual void job_started(const harness::Record& hello) = 0;
  virtual void case_started(Slot slot) = 0;
  virtual void published(Slot slot, const std::string& json) = 0;
  virtual void finished(Slot slot, const CaseRun& run, const std::vector<harness::Host>& hosts) = 0;
  virtual void job_failed(const std::string& message) = 0;  // and no case is to blame
  virtual void about_to_stop_processes() = 0;               // which may take this one too
};

// Runs batches as jobs, several at a time, and starts anew what a crash left undone.
class Supervisor {
 public:
  Supervisor(const Work& work, const Options& options, std::optional<int> ranks, Observer& observer)
      : work_(work), options_(options), ranks_(ranks), observer_(observer) {}

  harness::JobSpec spec_for(const Batch& batch) const;

  // A job that cannot be started again. Returns whether it did all its work.
  bool run_home(const Batch& batch, const harness::JobSpec& spec, JobProcess process);
  void run_fresh(const std::vector<Batch>& batches, const Launcher& launcher);

  void abandon(const std::vector<Batch>& batches, const std::string& reason);
  std::string home_job_ended() const;
  const std::vector<harness::Host>& hosts() const { return hosts_; }

 private:
  struct Running {
    Batch batch;
    std::optional<Job> job;
    bool home = false;
    bool greeted = false;
    bool settled = false;
    int announced = 0;  // slots
    int reported = 0;
    double step_started = 0;
  };

  double timeout_for(const harness::Case& test) const;
  void add_job(Batch batch, const harness::JobSpec& spec, JobProcess process, bool home);
  bool has_room_for(const Batch& batch) const;
  void turn();
  void report_progress(Running& running);
  void settle(Running& running);
  void blame(Running& running, const Trouble& trouble);
  void report(Running& running, const std::optional<Trouble>& trouble, int step);
  void abandon(const std::vector<Slot>& slots, const std::string& reason);

  const Work& work_;
  const Options& options_;
  std::optional<int> ranks_;
  Observer& observer_;
  std::deque<Batch> queue_;
  std::list<Running> running_;
  std::vector<harness::Host> hosts_;
  std::set<bool> launches_that_worked_;  // with fault tolerance, and without
  bool opening_failed_ = false;
  bool home_whole_ = true;
};

}  // namespace commtest::launch
