#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/support/rank_set.hpp"

namespace commtest::harness {

enum class Gravity { warning, failure, error };

// Problems with equal gravity, subject and symptom are one problem, however many ranks and inputs
// show it. So whatever tells one defect from another belongs in the subject or the symptom.
struct Problem {
  Gravity gravity = Gravity::failure;
  std::string subject;  // what was judged
  std::string symptom;  // how it was wrong
  std::string example;  // the first input that showed it
  RankSet ranks;
  std::int64_t count = 1;

  std::string text() const;  // "subject: symptom [example]", which known issues match against
};

// What one rank, or several merged, made of one run of a case.
struct Outcome {
  static constexpr std::size_t kMaxProblems = 100;

  RankSet ranks;  // those that finished the case
  std::int64_t checks = 0;
  std::vector<Problem> problems;
  std::string unsupported;  // the reason, if the case gave up for lack of a feature
  std::string skipped;      // the reason, if this launch could not run it
  std::map<std::string, std::string> notes;
  std::map<std::string, std::map<std::string, RankSet>> uniform;  // subject, value, who saw it

  // Returns whether the problem is new. Past kMaxProblems, further ones are only counted.
  bool add(Problem problem);
  void merge(const Outcome& other);
};

}  // namespace commtest::harness
