#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/report/model.hpp"

namespace commtest::report {

// The problems of a case that fail a run, known or not. A report of release 0.1 has only messages,
// so its problems have no more than a status and perhaps a text.
std::vector<harness::Problem> failures_of(const CaseResult& result);

// The problem in one line, without what differs between runs: inputs, ranks, hosts and addresses.
std::string signature_of(const harness::Problem& problem);

// The ways in which one case failed, in one run or in several.
class Failures {
 public:
  void add(const CaseResult& result);
  void add(const Failures& other);
  bool empty() const { return by_signature_.empty(); }
  std::vector<harness::Problem> all() const;

  // Whether the problem is one of these: it has their signature, no call or argument that they
  // lack, and no other answer to their input. Counts, roots and inputs follow the number of ranks,
  // so they are held only with `same_size`.
  bool holds(const harness::Problem& problem, bool same_size) const;

 private:
  struct Held {
    harness::Problem problem;
    bool answer_varies = false;  // as garbage does
  };

  void add(const Held& more);

  std::map<std::string, Held> by_signature_;
};

}  // namespace commtest::report
