#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/harness/problem.hpp"
#include "core/harness/trial.hpp"

namespace commtest::harness {

// What one rank, or several merged, made of one run of a case.
struct Outcome {
  static constexpr std::size_t kMaxProblems = 100;

  // Something that must be the same on every rank.
  struct Uniform {
    std::string call;
    std::map<std::string, RankSet> ranks_by_value;
  };

  RankSet ranks;  // those that finished the case
  std::int64_t checks = 0;
  std::vector<Problem> problems;
  std::string unsupported;  // the reason, if the case gave up for lack of a feature
  std::string skipped;      // the reason, if this launch could not run it
  std::map<std::string, std::string> notes;
  std::map<std::string, Uniform> uniform;  // by subject
  TrialCounts trials;                      // all 0 in a case that is one trial as a whole
  std::set<std::string> blocked_by;        // the ids of the defects
  // How many trials were left to witness jobs, by the defect's id and their function.
  using HeldTrials = std::map<std::string, std::int64_t>;
  std::map<std::string, HeldTrials> held;

  // Counts trials that do not run: as blocked by this defect, or with no id as not reached.
  void leave(std::int64_t count, const std::string& defect);

  // Returns whether the problem, its call or an argument is new. Past kMaxProblems, further ones
  // are only counted.
  bool add(Problem problem);
  void merge(const Outcome& other);
};

}  // namespace commtest::harness
