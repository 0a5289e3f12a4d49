#include "core/harness/variant.hpp"

#include <algorithm>

#include "core/support/json_struct.hpp"

namespace commtest::harness {

bool is_component(const std::string& name) { return std::ranges::count(name, '/') == 1; }

COMMTEST_JSON_STRUCT(HostSlots, name, ranks, user, keys)
COMMTEST_JSON_STRUCT(Placement, ranks, hostfile, hosts, ranks_per_host)
COMMTEST_JSON_STRUCT(Variant, label, library, launcher, environment, algorithms, controls, wrapper,
                     carried, placement, oversubscribes, fault_tolerant)

}  // namespace commtest::harness
