#pragma once

#include <string>
#include <vector>

#include "core/known/baseline.hpp"

namespace commtest::tracking {

// How a case fared in one run, or in several.
struct CaseHistory {
  report::Status status = report::Status::not_run;  // the gravest of the runs that took place
  known::EarlierProblems failures;

  static CaseHistory of(const report::CaseResult& result);
  void add(const CaseHistory& other);

  // A line for each failure that neither a known issue nor `earlier` explains. Both sides have the
  // same number of ranks.
  std::vector<std::string> failures_since(const CaseHistory& earlier) const;
};

}  // namespace commtest::tracking
