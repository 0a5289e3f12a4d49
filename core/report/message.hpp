#pragma once

#include <string>
#include <vector>

#include "core/report/model.hpp"

namespace commtest::report {

// "ranks 2-3 on n2"
std::string locate(const RankSet& ranks, const std::vector<std::string>& hosts);

// A line for each problem: those that no known issue explains, then those that one does, then
// warnings.
std::string message_of(const std::vector<harness::Problem>& problems);

// What follows a failure under a forced algorithm. Each line begins with its line break.
std::string algorithm_lines(const std::string& algorithm, const std::string& forced_by,
                            const std::string& avoided_by);

// That of its problems, and a line for the trials that did not run.
std::string message_of(const CaseResult& result);

}  // namespace commtest::report
