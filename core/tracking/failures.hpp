#pragma once

#include <compare>
#include <set>
#include <string>
#include <vector>

#include "core/report/model.hpp"

namespace commtest::tracking {

// One way in which a case failed, without what differs between runs: the inputs, ranks and hosts.
struct Failure {
  report::Status status = report::Status::fail;
  std::string text;  // empty if the report does not say

  auto operator<=>(const Failure&) const = default;
};

// How a case fared in one run, or in several.
struct CaseHistory {
  report::Status status = report::Status::not_run;  // the gravest of the runs that took place
  std::set<Failure> failures;

  static CaseHistory of(const report::CaseResult& result);
  void add(const CaseHistory& other);

  // A line for each failure that `earlier` does not have.
  std::vector<std::string> failures_since(const CaseHistory& earlier) const;
};

}  // namespace commtest::tracking
