#pragma once

#include <string>
#include <vector>

#include "suites/kit/mode.hpp"

// The collectives that move data without reducing it.
namespace commtest::suites::coll {

using kit::Mode;

enum class Pattern { broadcast, gather, scatter, allgather, alltoall };

// What one side of a call gives: a count; counts and displacements; or datatypes as well.
enum class Counts { one, v, w };

struct Collective {
  std::string name;  // "MPI_Gatherv"
  Pattern pattern;
  Counts send;
  Counts receive;
  const char* source;

  bool has_root() const { return pattern <= Pattern::scatter; }
  bool is_among_neighbours() const { return name.starts_with("MPI_Neighbor"); }
  std::string topic() const;  // "coll.gatherv"
};

const std::vector<Collective>& collectives();
const Collective& collective_named(const std::string& name);

struct Function {
  const Collective* collective;
  Mode mode = Mode::blocking;
  bool large_count = false;

  std::string name() const;  // "MPI_Igatherv_c"
};
using Functions = std::vector<Function>;

Functions forms_in_library(const Collective& collective);

}  // namespace commtest::suites::coll
