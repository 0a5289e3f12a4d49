#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/harness/environment.hpp"
#include "core/harness/variant.hpp"
#include "core/report/model.hpp"

// The collective algorithms and the components that a library lets its user force.
namespace commtest::algorithms {

// What its library says that an algorithm is for.
enum class Limit { none, commutative, halving_blocks, two_ranks, one_host, full_hosts, gpu };

// A component counts as one whose function is its framework, such as "osc", and that has no choice.
struct Algorithm {
  std::string function;   // as the library spells it: "allreduce", "ireduce_scatter"
  std::string component;  // "tuned", "han"; for MPICH "intra", "inter", "posix"
  std::string choice;     // "ring"
  harness::Environment environment;
  std::map<std::string, std::string> controls;  // as in Variant
  Limit limit = Limit::none;
  bool serves_persistent = false;  // a nonblocking one that the _init calls use too
  // The line that the library prints whenever it uses another instead; empty if it does so
  // silently.
  std::string notice;
  std::string company;  // only algorithms that agree in this are forced in one job
  std::vector<harness::Traffic> traffic;  // that a component carries
  bool is_exclusive = false;              // its settings leave the library no other

  std::string name() const;
  bool is_component() const { return choice.empty(); }
  bool is_inter() const { return component == "inter"; }
  std::string collective() const;  // "MPI_Reduce_scatter"
  std::vector<std::string> calls()
      const;  // "MPI_Ibcast", "MPI_Ibcast_c", ...; none for a component
  bool serves(const std::string& call) const;
  bool competes_with(const Algorithm& other) const;
  bool is_forced_with(const Algorithm& other) const;  // by the settings of that one
  std::string settings() const;                       // its environment, as assignments for a shell

  // Empty if the library would use it in a job like that of the run.
  std::string why_not_in(const report::Run& run) const;
};

using Algorithms = std::vector<Algorithm>;
using Pack = std::vector<const Algorithm*>;  // those that one job forces

Algorithms algorithms_of(const harness::Library& library,
                         const std::vector<harness::ControlVariable>& variables);

// `hosts` is the number of those in the job.
Algorithms components_of(const harness::Library& library,
                         const std::vector<harness::ControlVariable>& variables, std::size_t hosts);

// Few packs that hold each algorithm once, and in none of which two compete.
std::vector<Pack> packs_of(Pack all);

harness::Variant forcing(const Pack& pack, harness::Variant variant);

}  // namespace commtest::algorithms
