#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suites/kit/comm_shapes.hpp"
#include "suites/kit/stage.hpp"

// Who exchanges blocks with whom. It is worked out, never asked of the library.
namespace commtest::suites::coll {

using namespace kit;

struct Edge {
  static constexpr int kNobody = -1;  // MPI_PROC_NULL

  int peer;      // a world rank
  int slot = 0;  // the same at both ends; it tells apart several edges between two ranks
};
using Edges = std::vector<Edge>;

enum class Topology { ring, line, grid, flat_torus, graph, directed_graph };

// A communicator as one of its members sees it.
struct Peers {
  Operand comm;
  std::string name;
  int me;  // a world rank
  Communicator groups;
  Edges sources;       // in the order of the blocks that are received
  Edges destinations;  // and sent
  std::optional<Topology> topology;
};

Peers peers_of(Operand comm, std::string name, const Communicator& groups, int me);

// Collective over the world, whose ranks it keeps. The communicator is the variable of `comm`.
Peers make_topology(Stage& stage, Topology topology, int ranks, int me);

}  // namespace commtest::suites::coll
