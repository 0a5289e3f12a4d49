#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/launch/job_log.hpp"
#include "core/launch/plan.hpp"

namespace commtest::launch {

// What one job made of one slot.
struct Attempt {
  CaseRun run;  // without trouble
  std::optional<Trouble> trouble;
  bool is_complete = false;  // every rank finished the case, whatever came after
  bool has_trials = false;
  std::vector<harness::Host> hosts;
  bool has_lost_result = false;  // as in JobLog
};

// Follows each run of a case through all the jobs that it takes: those that go on after a trial has
// ended one, and the witness jobs of the defects that its trials were held for. The observer hears
// of a run once, when all of them are over.
class TrialTracker {
 public:
  TrialTracker(const Work& work, Observer& observer) : work_(work), observer_(observer) {}

  void enrol(Batch& batch);

  // Returns whether the slot needs the batch's next job too, for which it prepares both.
  bool take(Attempt attempt, Slot& slot, Batch& batch);
  void abandon(const Slot& slot, const Batch& batch, const std::string& reason);

  // Takes back what a witness job has left of its batch.
  void job_ended(Batch& rest);
  // The witness jobs that can start now.
  std::vector<Batch> witness_jobs();

  bool is_new(const Slot& slot, const harness::Problem& problem,
              const std::vector<harness::Host>& hosts) const;
  bool has_new_problem() const { return has_new_problem_; }

 private:
  // The part of a case that one series of jobs runs: its own, or those of one defect's witnesses.
  struct Part {
    harness::Outcome::HeldTrials held;         // for witnesses
    harness::Outcome::HeldTrials run;          // of these, up to the last that ended a job
    std::map<std::string, int> losses;         // by function: trials that each ended a job
    std::set<std::string> lost_to_new;         // functions
    std::optional<harness::Problem> unplaced;  // a crash whose trial is being looked for
  };

  // The further runs of a case whose job a rare defect has ended.
  struct Rerun {
    std::string defect;
    int runs_left = 0;
  };

  struct Entry {
    Slot slot;
    int series = 0;
    CaseRun run;
    std::vector<harness::Host> hosts;
    std::map<Witness, Part> parts;  // those still open
    int crashes = 0;
    int hangs = 0;
    int lost_results = 0;
    bool has_new_problem = false;
    std::string abandoned;  // the reason
    Rerun rerun;
  };

  // These jobs run one after the other, since each may block trials of the next.
  struct Witnesses {
    Batch model;
    std::vector<Slot> waiting;
    std::vector<int> concerned;                // the tickets of the cases that the record names
    std::map<std::string, std::string> shown;  // as Progress::given_up
    bool is_running = false;
    bool is_elusive = false;  // its last job showed nothing, so the next takes all cases at once
  };

  std::string known_as(const Slot& slot, const harness::Problem& problem,
                       const std::vector<harness::Host>& hosts, const Batch& batch) const;
  bool goes_on_after(Trouble trouble, const Attempt& attempt, Slot& slot, Batch& batch);
  bool runs_again(Slot& slot, Batch& batch);
  void count_loss(const Trouble& trouble, Slot& slot, const Batch& batch);
  void hold(const harness::Outcome& outcome, const Slot& slot, const Batch& batch);
  void await_witness(const Witness& witness, const Slot& slot, const Batch& batch);
  bool may_get_more(const Witnesses& witnesses) const;
  void leave_rest(const Slot& slot, const Witness& part,
                  const std::map<std::string, std::string>& causes);
  void close(const Slot& slot, const Witness& part);

  const Work& work_;
  Observer& observer_;
  std::map<int, Entry> entries_;  // by ticket
  int tickets_ = 0;
  std::map<std::tuple<int, int, bool, int>, int> series_;
  std::map<std::pair<int, Witness>, Witnesses> witnesses_;  // by series
  bool has_new_problem_ = false;
};

}  // namespace commtest::launch
