#include "suites/coll/peers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace commtest::suites::coll {
namespace {

using namespace operand;

struct Link {
  int from;
  int to;
};

const Variable kTopologyComm = {kComm, "comm"};

// A block that is sent downwards arrives as the one from above, whoever the neighbours are.
void make_cartesian(Stage& stage, const Numbers& dims, const Numbers& periods, Peers& peers) {
  stage.then("MPI_Cart_create",
             {COMMTEST_CONSTANT(MPI_COMM_WORLD), number(std::ssize(dims)), array(kInt, dims),
              array(kInt, periods), number(0), output(kTopologyComm)});
  peers.name =
      fmt::format("a grid of {} with periods {}", fmt::join(dims, " x "), fmt::join(periods, ","));
  bool coincide = false;
  auto stride = std::ssize(peers.groups.local);
  for (int d = 0; d < std::ssize(dims); ++d) {
    stride /= dims[d];
    const std::int64_t mine = peers.me / stride % dims[d];
    coincide = coincide || (periods[d] != 0 && dims[d] <= 2);
    for (const int up : {0, 1}) {
      std::int64_t theirs = mine + 2 * up - 1;
      if (periods[d] != 0) theirs = (theirs + dims[d]) % dims[d];
      const int peer = theirs < 0 || theirs == dims[d]
                           ? Edge::kNobody
                           : static_cast<int>(peers.me + (theirs - mine) * stride);
      peers.destinations.push_back({peer, 2 * d + up});
      peers.sources.push_back({peer, 2 * d + 1 - up});
    }
  }
  if (coincide) peers.name += ", whose neighbours coincide";
}

// A chain, and rank 0 to each odd rank again; both ways, as the neighbourhood calls require.
void make_graph(Stage& stage, int ranks, Peers& peers) {
  std::vector<Edges> all(ranks);
  int slot = 0;
  for (int rank = ranks - 1; rank > 0; --rank) {
    for (const Link link : {Link{rank - 1, rank}, Link{0, rank}}) {
      if (++slot % 2 == 0 && rank % 2 == 0) continue;
      all[link.from].push_back({link.to, slot});
      all[link.to].push_back({link.from, slot});
    }
  }
  Numbers index;
  Numbers edges;
  for (const Edges& own : all) {
    for (const Edge edge : own) edges.push_back(edge.peer);
    index.push_back(std::ssize(edges));
  }
  stage.then("MPI_Graph_create",
             {COMMTEST_CONSTANT(MPI_COMM_WORLD), number(ranks), array(kInt, index),
              array(kInt, edges), number(0), output(kTopologyComm)});
  peers.name = "a graph";
  peers.sources = peers.destinations = all[peers.me];
}

// From three ranks on, the first receives nothing and the last sends nothing. One edge is double,
// and one a loop.
void make_directed_graph(Stage& stage, int ranks, Peers& peers) {
  std::vector<Link> links = {{(ranks - 1) / 2, (ranks - 1) / 2}};
  for (int rank = 0; rank + 1 < ranks; ++rank) {
    links.insert(links.end(), {{rank, ranks - 1}, {rank, rank + 1}});
  }
  for (int slot = 0; slot < std::ssize(links); ++slot) {
    if (links[slot].from == peers.me) peers.destinations.push_back({links[slot].to, slot});
    if (links[slot].to == peers.me) peers.sources.push_back({links[slot].from, slot});
  }
  std::ranges::stable_sort(peers.sources, std::greater(), &Edge::peer);
  Operands operands = {COMMTEST_CONSTANT(MPI_COMM_WORLD)};
  for (const Edges* edges : {&peers.sources, &peers.destinations}) {
    Numbers ends;
    for (const Edge edge : *edges) ends.push_back(edge.peer);
    operands.insert(operands.end(), {number(std::ssize(ends)), array(kInt, ends),
                                     array(kInt, Numbers(ends.size(), 1))});
  }
  operands.insert(operands.end(),
                  {COMMTEST_CONSTANT(MPI_INFO_NULL), number(0), output(kTopologyComm)});
  stage.then("MPI_Dist_graph_create_adjacent", operands);
  peers.name = "a distributed graph";
}

}  // namespace

Peers peers_of(Operand comm, std::string name, const Communicator& groups, int me) {
  Edges edges;
  for (const int peer : groups.peers()) edges.push_back({peer});
  return {std::move(comm), std::move(name), me, groups, edges, edges};
}

Peers make_topology(Stage& stage, Topology topology, int ranks, int me) {
  Peers peers = {.comm = value(kTopologyComm),
                 .me = me,
                 .groups = {MPI_COMM_NULL, RankSet::all(ranks).list()},
                 .topology = topology};
  int rows = 1;
  for (int factor = 2; factor * factor <= ranks; ++factor) {
    if (ranks % factor == 0) rows = factor;
  }
  if (topology == Topology::ring) make_cartesian(stage, {ranks}, {1}, peers);
  if (topology == Topology::line) make_cartesian(stage, {ranks}, {0}, peers);
  if (topology == Topology::grid) make_cartesian(stage, {rows, ranks / rows}, {0, 0}, peers);
  if (topology == Topology::flat_torus)
    make_cartesian(stage, {ranks / rows, 1, rows}, {1, 1, 0}, peers);
  if (topology == Topology::graph) make_graph(stage, ranks, peers);
  if (topology == Topology::directed_graph) make_directed_graph(stage, ranks, peers);
  return peers;
}

}  // namespace commtest::suites::coll
