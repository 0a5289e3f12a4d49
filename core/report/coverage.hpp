#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/report/model.hpp"

// What a run tested, and what it did not.
namespace commtest::report {

// Each suite's name, and its cases by status: "2 known, 124 pass".
std::vector<std::pair<std::string, std::string>> suite_counts(const Report& report);

// An entry for each reason: unsupported and skipped cases, trials that did not run, a single host.
std::vector<std::string> not_tested(const Report& report);

}  // namespace commtest::report
