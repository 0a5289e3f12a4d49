#pragma once

#include <set>
#include <string>

#include "core/algorithms/algorithm.hpp"
#include "core/known/issue.hpp"

namespace commtest::algorithms {

// Why nobody should be advised to force this algorithm; empty if nothing is known against it. Its
// settings may force others too, as a component's priority does. `failed` has the names of those
// that failed in this run. A record of another library counts, unless this release has its fix.
std::string objection_to(const Algorithm& algorithm, const Algorithms& all,
                         const known::Issues& records, const std::set<std::string>& failed);

}  // namespace commtest::algorithms
