#pragma once

#include <string>
#include <vector>

#include "core/report/model.hpp"

namespace commtest::report {

// The problems of a case that fail a run, known or not. A case that failed without any, as that of
// a bad host does, has one that says no more than its status.
std::vector<harness::Problem> failures_of(const CaseResult& result);

// The problem in one line, without what differs between runs: inputs, ranks, hosts and addresses.
std::string signature_of(const harness::Problem& problem);

}  // namespace commtest::report
