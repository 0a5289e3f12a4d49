#pragma once

#include <string>
#include <vector>

#include "core/report/model.hpp"

namespace commtest::report {

// Problems that probably are one defect: they share a call, a datatype or an operator.
struct Cause {
  std::string common;  // "in MPI_Allreduce", "with MPI_REAL16"; empty if only their text is shared
  std::vector<const CaseResult*> cases;       // the first has the example
  const harness::Problem* example = nullptr;  // the first of them
  int problems = 0;
  int other_problems = 0;  // in mostly the same cases, without what is common
};

// Whether the problem fails a run, and no known issue describes it.
bool is_new(const harness::Problem& problem);

// The new problems of these cases, each under one cause. The gravest come first, then the largest.
std::vector<Cause> causes_in(const std::vector<const CaseResult*>& cases);

}  // namespace commtest::report
