// From a library's control variables to its algorithms.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/algorithms/algorithm.hpp"
#include "core/support/text.hpp"

namespace commtest::algorithms {
namespace {

using harness::ControlVariable;
using Variables = std::vector<ControlVariable>;

bool lists(const Variables& variables, const std::string& name) {
  return std::ranges::count(variables, name, &ControlVariable::name) > 0;
}

// These are in the descriptions of the variables, or in the comments above the algorithms. MPICH
// checks its other limits itself, and falls back.
Limit limit_of(const std::string& name) {
  if (matches_any(name, {"allreduce/tuned/*ring", "reduce_scatter/tuned/recursive_halving",
                         "reduce_scatter/tuned/ring", "reduce/tuned/chain", "reduce/tuned/pipeline",
                         "reduce/tuned/binary", "reduce/tuned/binomial", "reduce/tuned/knomial"}))
    return Limit::commutative;
  if (matches_any(name, {"*reduce_scatter/intra/*noncommutative"})) return Limit::halving_blocks;
  if (name.ends_with("/two_proc")) return Limit::two_ranks;
  if (matches_any(name, {"*/sm/*", "*/xhc/*"})) return Limit::one_host;
  if (matches_any(name, {"*/han/*"})) return Limit::full_hosts;
  return name.ends_with("/ccl") ? Limit::gpu : Limit::none;
}

// From "Algorithm of reduce, 1: binomial, 2: in_order_binomial".
std::map<int, std::string> numbered_in(const std::string& description) {
  std::map<int, std::string> choices;
  for (const std::string& part : split_at(',', description)) {
    const std::vector<std::string> words = split_at(' ', part);
    if (words.size() == 3 && matches_any(words[1], {"[0-9]:", "[0-9][0-9]:"}))
      choices.emplace(std::stoi(words[1]), words[2]);
  }
  return choices;
}

void set_mca(Algorithm& algorithm, const std::string& variable, const std::string& value) {
  algorithm.environment["OMPI_MCA_" + variable] = value;
  algorithm.controls[variable] = value;
}

// Any higher, and `basic` takes the communicators of `inter` and `self` too.
int priority_of(const std::string& component) { return component == "basic" ? 38 : 100; }

// The component of the highest priority gets the calls that it has a function for.
Algorithm of_component(const std::string& function, const std::string& component,
                       const std::string& choice) {
  Algorithm algorithm{function, component, choice};
  set_mca(algorithm, fmt::format("coll_{}_priority", component),
          std::to_string(priority_of(component)));
  if (component == "acoll") set_mca(algorithm, "coll_acoll_comm_size_thresh", "2");
  if (component == "tuned") set_mca(algorithm, "coll_tuned_use_dynamic_rules", "true");
  algorithm.serves_persistent = component == "libnbc";
  algorithm.company = component == "libnbc" ? "tuned" : component;
  return algorithm;
}

void add_choices(const ControlVariable& variable, const std::string& function,
                 const std::string& component, Algorithms& all) {
  const bool has_names = !variable.choices.empty();
  for (const auto& [number, choice] :
       has_names ? variable.choices : numbered_in(variable.description)) {
    if (number == 0) continue;  // the component decides
    Algorithm& algorithm = all.emplace_back(of_component(function, component, choice));
    set_mca(algorithm, variable.name, has_names ? choice : std::to_string(number));
    // At the default of 0 these send no segments, and so are other algorithms.
    if (matches_any(algorithm.name(),
                    {"*/tuned/segmented_ring", "*/tuned/pipeline", "bcast/tuned/split_binary_tree",
                     "gather/tuned/linear_sync"}))
      set_mca(algorithm, variable.name + "_segmentsize", "8192");
  }
}

// What the site has set, or a vendor has added, must not take the calls of the forced algorithm.
void overrule_site(const harness::Library& library, const Variables& variables,
                   Algorithm& algorithm) {
  for (const ControlVariable& variable : variables) {
    if (variable.name == "coll_tuned_dynamic_rules_filename" && !variable.value.empty() &&
        algorithm.component == "tuned" && library.is_open_mpi_before_5()) {
      set_mca(algorithm, variable.name, "/dev/null");
    }
    // Those left out serve other communicators, or pass each call on.
    const std::string rival = between("coll_", variable.name, "_priority").value_or("");
    if (rival != algorithm.component &&
        std::strtol(variable.value.c_str(), nullptr, 10) >= priority_of(algorithm.component) &&
        !matches_any(
            rival, {"", "self", "inter", "sync", "cuda", "accelerator", "monitoring", "ftagree"})) {
      set_mca(algorithm, variable.name, "20");
    }
  }
}

Algorithms of_open_mpi(const harness::Library& library, const Variables& variables) {
  Algorithms all;
  for (const ControlVariable& variable : variables) {
    for (const std::string component : {"tuned", "libnbc", "han", "adapt"}) {
      const std::string head = "coll_" + component + (component == "han" ? "_use_" : "_");
      const auto function = between(head, variable.name, "_algorithm");
      if (!function) continue;
      add_choices(variable, *function, component, all);
      if (component == "adapt") add_choices(variable, "i" + *function, component, all);
    }
  }
  const auto add_whole = [&](const char* component, std::initializer_list<const char*> functions) {
    if (!lists(variables, fmt::format("coll_{}_priority", component))) return;
    for (const char* function : functions) all.push_back(of_component(function, component, "own"));
  };
  add_whole("basic", {"allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "barrier",
                      "bcast", "gather", "reduce", "reduce_scatter", "scatter"});
  for (const char* component : {"sm", "xhc"})
    add_whole(component, {"allreduce", "barrier", "bcast", "reduce"});
  add_whole("acoll",
            {"allgather", "allreduce", "alltoall", "barrier", "bcast", "gather", "reduce"});
  for (Algorithm& algorithm : all) overrule_site(library, variables, algorithm);
  return all;
}

// From lines such as "ring   - Force ring algorithm".
std::vector<std::string> listed_in(const std::string& description) {
  std::vector<std::string> choices;
  for (const std::string& line : split_at('\n', description)) {
    const std::size_t end = line.find(' ');
    const std::size_t next = line.find_first_not_of(' ', end);
    if (end > 0 && next != std::string::npos && line[next] == '-')
      choices.push_back(line.substr(0, end));
  }
  std::erase_if(choices, [](const auto& choice) { return matches_any(choice, {"*auto", "mpir"}); });
  return choices;
}

Algorithms of_mpich(const harness::Library& library, const Variables& variables) {
  constexpr const char* kDevice = "MPIR_CVAR_DEVICE_COLLECTIVES";
  constexpr const char* kFallback = "MPIR_CVAR_COLLECTIVE_FALLBACK";
  // A derived library may choose before these variables are asked.
  const bool tells =
      library.name == "MPICH" && lists(variables, kDevice) && lists(variables, kFallback);
  Algorithms all;
  for (const ControlVariable& variable : variables) {
    for (const auto& [tail, component] :
         {std::pair("_POSIX_INTRA_ALGORITHM", "posix"), std::pair("_OFI_INTRA_ALGORITHM", "ofi"),
          std::pair("_INTRA_ALGORITHM", "intra"), std::pair("_INTER_ALGORITHM", "inter")}) {
      const auto function = between("MPIR_CVAR_", variable.name, tail);
      if (!function) continue;
      for (const std::string& choice : listed_in(variable.description)) {
        Algorithm& one = all.emplace_back(Algorithm{lower_case(*function), component, choice});
        one.environment = {{variable.name, choice}};
        // "nb" waits for the nonblocking call, whose algorithm must not be forced as well.
        one.company = one.component + (choice == "nb" ? choice : "");
        if (!one.component.starts_with("int")) continue;
        one.environment[kDevice] = "none";
        one.serves_persistent = one.function.starts_with('i');
        if (tells)
          one.notice = fmt::format("{} {} cannot be applied.",
                                   one.calls().front().substr(std::size("MPI")), choice);
      }
      break;
    }
  }
  return all;
}

}  // namespace

Algorithms algorithms_of(const harness::Library& library, const Variables& variables) {
  Algorithms all =
      library.is_open_mpi() ? of_open_mpi(library, variables) : of_mpich(library, variables);
  for (Algorithm& algorithm : all) algorithm.limit = limit_of(algorithm.name());
  return all;
}

}  // namespace commtest::algorithms
