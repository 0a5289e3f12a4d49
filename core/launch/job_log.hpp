#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/record.hpp"

namespace commtest::launch {

// How a job ended, as the driver saw it from outside.
struct Ending {
  std::optional<double> missed_deadline;  // the seconds that the step was allowed
  std::string process_end;                // "the launcher exited with status 1"; empty if it lives
  bool process_failed = false;
  int signal = 0;                  // that ended the process
  std::optional<int> exit_status;  // unless it lives, or has died
  bool interrupted = false;        // the driver was asked to stop, and the job gave no cause for it
  bool hears_every_rank = true;    // in place, ranks on other hosts cannot reach the driver
  bool fault_tolerant = false;     // a death does not end the job
};

// How a job stopped short.
struct Trouble {
  harness::Problem problem;
  harness::TrialPlace place;  // of the trial in which it did, if that is known
};

// The journal of one job, and what follows from it. It does no input or output.
class JobLog {
 public:
  explicit JobLog(int case_count) : steps_(case_count + 2) {}

  // In this step the ranks announce every trial, and in the others only the first.
  void trace(int step) { steps_.at(step + 1).is_traced = true; }

  void add(const harness::Record& record);
  void add_output(std::string_view line);

  const harness::Record* hello() const { return hello_ ? &*hello_ : nullptr; }
  int size() const { return everyone_.size(); }
  int current_step() const { return current_; }
  int finalize_step() const { return static_cast<int>(steps_.size()) - 2; }
  bool said_bye() const { return said_bye_; }

  // Every rank is known to have finished the case, or to have died as ordered.
  bool is_complete(int step) const;
  // The job went on past the case, but the record of its end never came through.
  bool has_lost_result(int step) const;
  // Of a complete case, everything. Of another, the problems that ranks sent at once; those found
  // after a crash may follow from it, and are warnings.
  harness::Outcome outcome(int step) const;
  bool has_trials(int step) const { return !at(step).announced.empty(); }
  std::size_t problems_sent(int step) const { return at(step).early.size(); }
  double seconds(int step) const { return at(step).seconds; }

  bool has_death() const { return first_death_step_.has_value(); }
  bool has_given_up() const { return given_up_.has_value(); }
  bool all_ranks_past_deadline() const;

  // How the job stopped short; none if it did all its work.
  std::optional<Trouble> trouble(const Ending& ending) const;
  // The hosts on which that began, as far as can be told: a rank died or fell silent there.
  std::vector<std::string> suspects(const Ending& ending) const;

 private:
  struct Step {
    harness::Outcome outcome;
    std::vector<harness::Record> early;  // those of the kind `problem`, as they came
    std::optional<harness::Record> first_death;
    std::size_t found_before_death = 0;  // of `early`, before any death was heard of
    bool ended = false;
    bool is_traced = false;
    double seconds = 0;
    RankSet victims;
    RankSet waiting;
    RankSet lost;
    std::map<std::string, RankSet> late;   // by the label of the call
    std::map<std::string, RankSet> died;   // by the record's text
    std::map<int, std::string> announced;  // the label of the last trial, by rank
  };

  const Step& at(int step) const { return steps_.at(step + 1); }
  int first_open_step() const;
  RankSet silent_in(const Step& step) const;
  bool follows_death(const Step& step, std::size_t position) const;
  std::string where(const RankSet& ranks) const;
  Trouble deaths(const Step& step) const;
  Trouble at_deadline(int step, const Ending& ending) const;
  harness::Problem without_notice(int step, const Ending& ending) const;
  std::string last_output() const;

  std::vector<Step> steps_;  // MPI_Init, the cases, MPI_Finalize
  std::optional<harness::Record> hello_;
  RankSet everyone_;
  int current_ = harness::kInitStep;
  std::optional<int> first_death_step_;
  std::optional<harness::Problem> given_up_;
  std::string lost_host_;  // the first that the launcher named
  bool said_bye_ = false;
  std::deque<std::string> output_;
};

// Both are problems of a Trouble. If the job of the first printed nothing, the second stays.
void copy_last_output(const harness::Problem& from, harness::Problem& to);

}  // namespace commtest::launch
