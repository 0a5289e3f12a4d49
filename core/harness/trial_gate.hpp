#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/harness/expectation.hpp"
#include "core/harness/outcome.hpp"
#include "core/harness/trial.hpp"

namespace commtest::harness {

// Which trials are one job's to run.
struct TrialPlan {
  std::vector<Expectation> expected;
  // The id of one of those. The job then runs only the trials that are held for it; any other job
  // runs only those that are held for none.
  std::string witness_of;
  std::string witness_function;  // if there is one, it runs only the held trials of this function
  std::set<std::string> forced_calls;  // if there are any, no other function has trials
  std::vector<TrialPattern> left_out;  // a forced algorithm is not meant for these
  double trial_seconds = 0;  // if not 0, each trial has this deadline in place of the case's
};

// Decides, the same on every rank, which trials of one case run in this job, and counts them all.
class TrialGate {
 public:
  // A forced call that has a trial gets a note under this and its name.
  static constexpr std::string_view kForcedNote = "forced ";
  // Larger jobs repeat what these ranks do, or sample, so only their trials are counted.
  static constexpr int kCountedRanks = 8;

  TrialGate(std::string case_id, int rank, const TrialPlan& plan, const Progress& progress);

  // The trial's place, if it is to run. All its members must ask, in the same order.
  std::optional<TrialPlace> admit(const RankSet& members, const TrialKey& key, Outcome& outcome);
  // For each trial that was admitted.
  void release(const TrialPlace& place) { --groups_[place.group].open; }

  // The id of the expectation that covers the problem; empty if none does.
  std::string known_as(const Problem& problem) const;

 private:
  struct Group {
    std::int64_t trials = 0;
    std::int64_t first_open = 0;
    int open = 0;
    std::map<std::string, std::int64_t> by_function;
  };
  struct Candidate {
    const std::string* holder;  // null for a pattern that is left out
    const TrialPattern* pattern;
  };

  const Candidate* claim_on(const TrialKey& key);
  bool is_behind(const TrialPlace& place) const;

  std::string case_id_;
  int rank_;
  const TrialPlan& plan_;
  const Progress& progress_;
  std::map<std::string, Group> groups_;
  std::map<std::string, std::vector<Candidate>> candidates_;  // by function
  RankSet last_members_;
  std::string last_group_;  // their text
};

}  // namespace commtest::harness
