#pragma once

#include <string>
#include <vector>

#include "core/report/model.hpp"

// The cases of a report, gathered so that a reader meets each cause once.
namespace commtest::report {

using Results = std::vector<const CaseResult*>;

struct Block {
  Status status = Status::fail;
  Results cases;
  std::string text;
  std::string rerun;  // empty if it is in the text

  std::string title() const;  // "op.sum.signed and 17 more"
};
using Blocks = std::vector<Block>;

// Whether a finding already tells what the case's message does, as for the hosts of `accept`.
bool restates_a_finding(const CaseResult& result, const Report& report);

// Without those that restate a finding.
Results cases_with(const Report& report, Status status);

// Cases with the same message, or with the same first line of it, share the text of the first.
Blocks by_message(const Results& results);
Blocks by_first_line(const Results& results);

// The cases that fail the run, the gravest first: each with all its problems, or with one example
// for each cause.
Blocks every_failure(const Report& report);
Blocks failures_by_cause(const Report& report);

}  // namespace commtest::report
