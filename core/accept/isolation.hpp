#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/accept/evidence.hpp"
#include "core/accept/roster.hpp"

// Which hosts keep a job from finishing.
namespace commtest::accept {

// Runs a job on each group, all at once. Returns for each why it did not finish, or nothing.
using TryGroups = std::function<std::vector<std::string>(const std::vector<Group>&)>;

// For a job that failed on `hosts`: those on which it fails alone, or else beside sound hosts, each
// with the reason. There are none if it fails everywhere, or nowhere.
std::map<int, std::string> isolate(const Group& hosts, const TryGroups& try_groups);

// Few hosts, among which is an end of each of these links.
Group cover_of(std::vector<Pair> links);

}  // namespace commtest::accept
