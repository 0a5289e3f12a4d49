#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/accept/roster.hpp"
#include "core/report/model.hpp"

// Whether a conformance failure is a host's or the library's.
namespace commtest::accept {

using Results = std::vector<report::CaseResult>;

// Runs the cases with these ids on each list of hosts, and returns the results of each list.
using TryCases = std::function<std::vector<Results>(const std::set<std::string>& ids,
                                                    const std::vector<Slots>&)>;

// The key of Finding::extra that lists the cases behind it.
constexpr const char* kCasesKey = "cases";

// A finding for each host that new problems of `failed` follow: they stay on it when the ranks
// move, or show only on it when each host runs alone.
std::vector<report::Finding> follow_failures(const Results& failed, const Roster& roster,
                                             const TryCases& try_cases);

// Adds one finding for all the failures of these suites that no finding has put down to a host.
void blame_library(const std::set<std::string>& suites, report::Report& report);

}  // namespace commtest::accept
