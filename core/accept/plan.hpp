#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/accept/policy.hpp"
#include "core/harness/case.hpp"

namespace commtest::accept {

// What one acceptance is to do.
struct Plan {
  Policy policy;
  harness::Cases measurements;  // they publish the entries of a MeasurementLog
  std::string roll_call;        // the id of the first of those, which looks for dead links
  std::string traffic;          // of the one that does briefly what the burn-in does
  std::optional<harness::Case> burn_in;
  double burn_in_seconds = 0;
  harness::Cases benchmarks;
  harness::Cases conformance;
  std::set<std::string> library_suites;  // their failures are a host's or the MPI library's
  std::optional<harness::TableLayout> table;
  std::set<std::string> table_suites;  // they hold the job against that whole table
  std::vector<std::string> left_out;   // listed hosts that get no rank
};

}  // namespace commtest::accept
