#pragma once

#include <vector>

#include "suites/coll/trial.hpp"

// The oracle: which data lies where in one buffer of one rank. It calls no MPI.
namespace commtest::suites::coll {

// An entry for each edge. `counts` and `types` have one even where there is no edge.
struct Layout {
  Edges edges;
  Blocks blocks;
  Numbers counts;
  Numbers displacements;
  std::vector<const Model*> types;
};

Layout lay_out(const Peers& peers, const Trial& trial, bool sends);

// The blocks of a receive buffer, with the data that goes out from there in place.
Blocks as_sent(const Layout& layout, const Peers& peers, const Trial& trial);

}  // namespace commtest::suites::coll
