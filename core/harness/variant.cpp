#include "core/harness/variant.hpp"

#include <algorithm>

#include "core/support/json_struct.hpp"

namespace commtest::harness {

bool chooses_interfaces(const std::vector<ControlVariable>& variables) {
  constexpr std::string_view kExcludedByDefault = "127.0.0.1/8,sppp";
  return std::ranges::any_of(variables, [&](const ControlVariable& variable) {
    return (variable.name == "btl_tcp_if_include" && !variable.value.empty()) ||
           (variable.name == "btl_tcp_if_exclude" && variable.value != kExcludedByDefault);
  });
}

bool is_component(const std::string& name) { return std::ranges::count(name, '/') == 1; }

COMMTEST_JSON_STRUCT(Library, name, version, standard, path, abi, no_ulfm, lacks)
COMMTEST_JSON_STRUCT(ControlVariable, name, description, choices, value)
COMMTEST_JSON_STRUCT(HostSlots, name, ranks, user, keys)
COMMTEST_JSON_STRUCT(Placement, ranks, hostfile, hosts, ranks_per_host)
COMMTEST_JSON_STRUCT(Variant, label, library, launcher, environment, algorithms, controls, wrapper,
                     carried, placement, oversubscribes, fault_tolerant)

}  // namespace commtest::harness
