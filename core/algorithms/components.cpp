// From a library's control variables to its components.

#include <algorithm>

#include "core/algorithms/algorithm.hpp"
#include "core/support/text.hpp"

namespace commtest::algorithms {
namespace {

using harness::Traffic;

// Each has a job to itself, since one carries the traffic of another.
Algorithm component_named(const std::string& framework, const std::string& name,
                          std::vector<Traffic> traffic, harness::Environment environment) {
  Algorithm component{.function = framework,
                      .component = name,
                      .environment = std::move(environment),
                      .traffic = std::move(traffic)};
  component.company = component.name();
  return component;
}

// The middle words of the variables FRAMEWORK_*_TAIL. Each component has one of these tails.
std::set<std::string> names_in(const std::vector<harness::ControlVariable>& variables,
                               const std::string& framework) {
  std::set<std::string> names;
  for (const harness::ControlVariable& variable : variables) {
    for (const std::string tail : {"_priority", "_no_locks", "_exclusivity", "_free_list_num"}) {
      const std::string name = between(framework + "_", variable.name, tail).value_or("");
      // These only watch another component, or are further variables of one.
      if (!matches_any(name, {"", "monitoring", "v", "*_delete"})) names.insert(name);
    }
  }
  return names;
}

Algorithms components_of_open_mpi(const std::vector<harness::ControlVariable>& variables,
                                  std::size_t hosts) {
  Algorithms all;
  const auto add = [&](const char* framework, const std::string& name, std::vector<Traffic> traffic,
                       harness::Environment settings) {
    if (name == "ucx") {  // it would otherwise take only InfiniBand and the like
      settings["opal_common_ucx_tls"] = "any";
      settings["opal_common_ucx_devices"] = "any";
    }
    harness::Environment environment;
    for (const auto& [variable, value] : settings) environment["OMPI_MCA_" + variable] = value;
    all.push_back(component_named(framework, name, std::move(traffic), environment));
    all.back().is_exclusive = true;
  };
  for (const std::string& name : names_in(variables, "pml"))
    add("pml", name, {Traffic::messages}, {{"pml", name}});
  // On several hosts the default takes the network.
  if (hosts == 1 && names_in(variables, "btl").contains("tcp")) {
    harness::Environment settings = {{"pml", "ob1"}, {"btl", "self,tcp"}};
    if (!chooses_interfaces(variables)) settings["btl_tcp_if_include"] = "lo";
    add("net", "tcp", {Traffic::messages, Traffic::windows}, settings);
  }
  // Only `sm` has shared windows, and it has no others.
  for (const std::string& name : names_in(variables, "osc")) {
    if (name != "sm") add("osc", name, {Traffic::windows}, {{"osc", name + ",sm"}});
  }
  for (const std::string& name : names_in(variables, "io"))
    add("io", name, {Traffic::files}, {{"io", name}});
  for (const std::string& name : names_in(variables, "fcoll"))
    add("fcoll", name, {Traffic::files}, {{"io", "ompio"}, {"fcoll", name}});
  return all;
}

// The library lists the variables of every network module, built or not. It does not start with
// one that it lacks.
Algorithms components_of_mpich(const harness::Library& library,
                               const std::vector<harness::ControlVariable>& variables,
                               std::size_t hosts) {
  const std::vector<Traffic> traffic = {Traffic::messages, Traffic::windows};
  Algorithms all;
  if (library.name == "Intel MPI") {
    all.push_back(component_named("net", "ofi", traffic, {{"I_MPI_FABRICS", "ofi"}}));
    // The messages of one host take shared memory anyway, but its ports take the network.
    if (hosts == 1) {
      all.push_back(
          component_named("fabric", "shm", {Traffic::processes}, {{"I_MPI_FABRICS", "shm"}}));
    }
    return all;
  }
  constexpr const char* kModule = "MPIR_CVAR_CH4_NETMOD";
  if (std::ranges::count(variables, kModule, &harness::ControlVariable::name) == 0) return all;
  for (const char* name : {"ofi", "ucx"}) {
    all.push_back(component_named("net", name, traffic, {{kModule, name}}));
    if (hosts == 1) all.back().environment["MPIR_CVAR_NOLOCAL"] = "1";
  }
  return all;
}

}  // namespace

Algorithms components_of(const harness::Library& library,
                         const std::vector<harness::ControlVariable>& variables,
                         std::size_t hosts) {
  return library.is_open_mpi() ? components_of_open_mpi(variables, hosts)
                               : components_of_mpich(library, variables, hosts);
}

}  // namespace commtest::algorithms
