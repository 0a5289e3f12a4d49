#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/harness/environment.hpp"
#include "core/harness/variant.hpp"

// Lists of hosts as people and schedulers write them. docs/usage.md has the forms.
namespace commtest::launch {

constexpr long long kMaxListedHosts = 100000;
constexpr std::size_t kMaxHostFileBytes = 64 << 20;

struct ListedHost {
  harness::HostSlots slots;  // 0 ranks where the list gives no number
  int most = 0;              // Open MPI's max_slots; 0 if not given
};

// In the order of the text. A host that is named again keeps its first spelling, and each mention
// without a number is then one slot.
using HostList = std::vector<ListedHost>;

// Throws UsageError that starts with `source` and names the line.
HostList parse_host_list(std::string_view text, const std::string& source);

// The hosts and tasks of the scheduler's allocation; none outside one.
HostList allocated_hosts(const harness::Environment& environment);

}  // namespace commtest::launch
