#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/known/issue.hpp"

namespace commtest::known {

// The ways in which one case failed, in one run or in several.
class EarlierProblems {
 public:
  void add(const harness::Problem& problem, bool answer_varies = false);
  void add(const EarlierProblems& other);
  bool empty() const { return entries_.empty(); }
  std::vector<harness::Problem> all() const;

  // Expects each of them again: the same check with no other call or argument, and no other answer
  // to the same input; or the same signal in the same trial. Counts, roots and inputs follow the
  // number of ranks, so they are pinned only with `same_size`.
  harness::Expectation expectation(const std::string& case_id, bool same_size) const;

 private:
  struct Entry {
    harness::Problem problem;
    bool answer_varies = false;  // as garbage does
  };

  std::map<std::string, Entry> entries_;
};

// The problems of earlier reports, which count as known.
class Baseline {
 public:
  // Throws UsageError if the report is of no run of cases, or of another size than those before.
  void add(const report::Report& report, const std::string& path);
  // For a run of the same command, which needs no such checks, and no word on how it differs.
  void add(const report::Report& report);

  Issues issues() const;  // for jobs of its size, and for smaller and larger ones

  // What is fixed, and how the run differs from the baseline's.
  std::vector<report::Finding> findings(const report::Report& report) const;

 private:
  std::map<std::string, EarlierProblems> cases_;
  std::string library_;  // empty if it is no stored report's
  int ranks_ = 0;
};

}  // namespace commtest::known
