#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/harness/record.hpp"
#include "core/launch/host_list.hpp"

// Which host gets how many ranks.
namespace commtest::launch {

struct Spread {
  harness::Placement placement;
  std::vector<std::string> left_out;  // listed hosts that get no rank
};

// Ranks go to the hosts in turn, up to their slots, and then again in turn. With neither number
// given, each host gets its slots. Throws UsageError if the numbers cannot be met.
Spread spread(const HostList& list, std::optional<int> ranks, std::optional<int> ranks_per_host);

// The placement that gives a fresh job the hosts of an earlier one.
harness::Placement same_placement(const std::vector<harness::Host>& hosts);

}  // namespace commtest::launch
