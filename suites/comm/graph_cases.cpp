// Graph and distributed graph topologies.

#include <algorithm>
#include <array>

#include "suites/comm/judge.hpp"
#include "suites/comm/topics.hpp"

namespace commtest::suites::comm {
namespace {

using List = std::vector<int>;

struct Arc {
  int from;
  int to;
  int weight;
};
using Arcs = std::vector<Arc>;

// Unsorted, with loops and double edges. The last node has no edge, unless it is the only one.
Arcs tangle(int nodes) {
  Arcs arcs = {{0, 0, 4}};
  for (int node = 0; node + 2 < nodes; ++node) {
    arcs.insert(arcs.end(),
                {{node, nodes - 2, 10 + node}, {node + 1, 0, 0}, {node, node + 1, 100 + node}});
  }
  return arcs;
}

Arcs ring(int nodes) {
  Arcs arcs;
  for (int node = 0; node < nodes; ++node) arcs.push_back({node, (node + 1) % nodes, node + 1});
  return arcs;
}

void for_each_shape(Context& t, int nodes, const std::function<void(const Arcs&)>& body) {
  for (const auto& [name, arcs] :
       {std::pair("a tangle", tangle(nodes)), {"a ring", ring(nodes)}, {"no edges", {}}}) {
    const auto scope = t.scope(fmt::format("{} on {} nodes", name, nodes), {{"edges", name}});
    body(arcs);
  }
}

// The two lists always have one more entry, so that neither is a null pointer.
struct Ends {
  Ends(const Arcs& arcs, int node, bool outgoing) {
    for (const Arc arc : arcs) {
      if ((outgoing ? arc.from : arc.to) != node) continue;
      peers.insert(peers.end() - 1, outgoing ? arc.to : arc.from);
      weights.insert(weights.end() - 1, arc.weight);
    }
  }

  int degree() const { return static_cast<int>(peers.size()) - 1; }
  List first(const List& list) const { return {list.begin(), list.end() - 1}; }

  List peers = {0};
  List weights = {0};
};

// As MPI_Graph_create takes them.
std::pair<List, List> index_and_edges(const Arcs& arcs, int nodes) {
  List index;
  List edges;
  for (int node = 0; node < nodes; ++node) {
    const Ends ends(arcs, node, true);
    edges = joined(edges, ends.first(ends.peers));
    index.push_back(std::ssize(edges));
  }
  return {index, edges};
}

void expect_graph(Context& t, const std::string& call, MPI_Comm comm, const Arcs& arcs,
                  const List& index, const List& edges) {
  expect_topology(t, call, comm, MPI_GRAPH);
  List sizes = {-1, -1};
  if (!CHECK_SYNC_MPI(t, MPI_Graphdims_get(comm, &sizes[0], &sizes[1])) ||
      !expect(t, call, "number of nodes or edges", sizes,
              {static_cast<int>(index.size()), static_cast<int>(edges.size())})) {
    return;
  }
  Answer found_index(index.size());
  Answer found_edges(edges.size());
  if (CHECK_SYNC_MPI(
          t, MPI_Graph_get(comm, sizes[0], sizes[1], found_index.data(), found_edges.data()))) {
    expect(t, call, "index by MPI_Graph_get", found_index.taken(t, "MPI_Graph_get"), index);
    expect(t, call, "edges by MPI_Graph_get", found_edges.taken(t, "MPI_Graph_get"), edges);
  }
  for (int node = 0; node < sizes[0]; ++node) {
    const Ends ends(arcs, node, true);
    int degree = -1;
    Answer neighbours(ends.degree());
    if (CHECK_MPI(t, MPI_Graph_neighbors_count(comm, node, &degree)))
      expect(t, "MPI_Graph_neighbors_count", "count", degree, ends.degree());
    if (CHECK_MPI(t, MPI_Graph_neighbors(comm, node, ends.degree(), neighbours.data())))
      expect(t, "MPI_Graph_neighbors", "list", neighbours.taken(t, "MPI_Graph_neighbors"),
             ends.first(ends.peers));
  }
}

void graphs(Context& t) {
  with_communicator(t, shape::reversed(), [&](const Communicator& parent) {
    for (const int nodes : {t.size(), t.size() - 1, 0}) {
      for_each_shape(t, nodes, [&](const Arcs& arcs) {
        const auto [index, edges] = index_and_edges(arcs, nodes);
        Ranks members = parent.local;
        members.resize(position_in(members, t.rank()) < nodes ? nodes : 0);
        mpi::Comm comm;
        if (!CHECK_MPI(t, MPI_Graph_create(parent.comm, nodes, joined(index, {0}).data(),
                                           joined(edges, {0}).data(), 0, comm.address())))
          return;
        expect_communicator(t, "MPI_Graph_create", {comm, members});
        if (comm.is_null() || members.empty()) return;
        expect_graph(t, "MPI_Graph_create", comm, arcs, index, edges);
        expect_graph(t, "MPI_Comm_dup", mpi::duplicate(t, mpi::duplicate(t, comm)), arcs, index,
                     edges);
      });
    }
  });
}

void reordered_graphs(Context& t) {
  for (const int nodes : {t.size(), std::max(t.size() - 1, 1)}) {
    for_each_shape(t, nodes, [&](const Arcs& arcs) {
      const auto [index, edges] = index_and_edges(arcs, nodes);
      const List padded = joined(edges, {0});
      mpi::Comm comm;
      CHECK_MPI(t, MPI_Graph_create(MPI_COMM_WORLD, nodes, index.data(), padded.data(), 1,
                                    comm.address()));
      expect_each_place_once(t, "MPI_Graph_create",
                             comm.is_null() ? MPI_UNDEFINED : mpi::rank_in(comm), nodes);
      if (!comm.is_null()) expect_graph(t, "MPI_Graph_create", comm, arcs, index, edges);
      int mapped = -77;
      CHECK_MPI(t, MPI_Graph_map(MPI_COMM_WORLD, nodes, index.data(), padded.data(), &mapped));
      expect_each_place_once(t, "MPI_Graph_map", mapped, nodes);
    });
  }
}

// Only MPI_Dist_graph_create_adjacent fixes the order of the neighbours.
void expect_dist_graph(Context& t, const std::string& call, MPI_Comm comm, const Arcs& arcs,
                       bool is_weighted, bool is_ordered) {
  expect_topology(t, call, comm, MPI_DIST_GRAPH);
  const std::array ends = {Ends(arcs, mpi::rank_in(comm), false),
                           Ends(arcs, mpi::rank_in(comm), true)};
  List degrees = {-1, -1};
  int weighted = -1;
  if (!CHECK_SYNC_MPI(t,
                      MPI_Dist_graph_neighbors_count(comm, &degrees[0], &degrees[1], &weighted)) ||
      !expect(t, call, "indegree or outdegree", degrees, {ends[0].degree(), ends[1].degree()})) {
    return;
  }
  expect(t, call, "flag `weighted`", weighted != 0, is_weighted);
  std::array peers = {Answer(degrees[0]), Answer(degrees[1])};
  std::array weights = peers;
  if (!CHECK_SYNC_MPI(t,
                      MPI_Dist_graph_neighbors(comm, degrees[0], peers[0].data(), weights[0].data(),
                                               degrees[1], peers[1].data(), weights[1].data())))
    return;
  for (const int side : {0, 1}) {
    const List found_peers = peers[side].taken(t, "MPI_Dist_graph_neighbors");
    const List found_weights = weights[side].taken(t, "MPI_Dist_graph_neighbors");
    std::vector<List> found;
    std::vector<List> expected;
    for (int i = 0; i < degrees[side]; ++i) {
      found.push_back({found_peers[i], found_weights[i]});
      expected.push_back({ends[side].peers[i], ends[side].weights[i]});
      for (auto* list : {&found, &expected}) list->back().resize(is_weighted ? 2 : 1);
    }
    for (auto* list : {&found, &expected})
      std::sort(list->begin(), is_ordered ? list->begin() : list->end());
    expect(t, call, side == 0 ? "list of sources and weights" : "list of destinations and weights",
           found, expected);
  }
}

using MakeGraph = std::function<bool(MPI_Comm parent, const Arcs&, bool is_weighted, MPI_Comm*)>;

void distributed_graphs(Context& t, const char* call, bool is_ordered, const MakeGraph& make) {
  with_communicator(t, shape::reversed(), [&](const Communicator& parent) {
    for_each_shape(t, t.size(), [&](const Arcs& arcs) {
      for (const bool is_weighted : {true, false}) {
        const auto scope = t.with("weights", is_weighted ? "given" : "MPI_UNWEIGHTED");
        mpi::Comm comm;
        if (!make(parent.comm, arcs, is_weighted, comm.address())) continue;
        expect_communicator(t, call, {comm, parent.local});
        if (comm.is_null()) continue;
        expect_dist_graph(t, call, comm, arcs, is_weighted, is_ordered);
        expect_dist_graph(t, "MPI_Comm_dup", mpi::duplicate(t, mpi::duplicate(t, comm)), arcs,
                          is_weighted, is_ordered);
      }
    });
  });
}

// Through a volatile, since some headers declare these as arrays, and the constants are none.
const int* weights_argument(const List& weights, bool is_weighted) {
  const int* volatile argument = !is_weighted          ? MPI_UNWEIGHTED
                                 : weights.size() == 1 ? MPI_WEIGHTS_EMPTY
                                                       : weights.data();
  return argument;
}

void adjacent_graphs(Context& t) {
  distributed_graphs(
      t, "MPI_Dist_graph_create_adjacent", true,
      [&](MPI_Comm parent, const Arcs& arcs, bool is_weighted, MPI_Comm* made) {
        const Ends in(arcs, mpi::rank_in(parent), false);
        const Ends out(arcs, mpi::rank_in(parent), true);
        return CHECK_MPI(
            t, MPI_Dist_graph_create_adjacent(
                   parent, in.degree(), in.peers.data(), weights_argument(in.weights, is_weighted),
                   out.degree(), out.peers.data(), weights_argument(out.weights, is_weighted),
                   MPI_INFO_NULL, 0, made));
      });
}

// The edges are given by the last rank alone, and then by all in turn, whoever's edges they are.
void general_graphs(Context& t) {
  for (const bool by_one : {true, false}) {
    distributed_graphs(
        t, "MPI_Dist_graph_create", false,
        [&](MPI_Comm parent, const Arcs& arcs, bool is_weighted, MPI_Comm* made) {
          Arcs mine;
          for (int i = 0; i < std::ssize(arcs); ++i) {
            if ((by_one ? t.size() - 1 : i % t.size()) == t.rank()) mine.push_back(arcs[i]);
          }
          List sources;
          List degrees;
          List destinations;
          List weights;
          for (int node = t.size() - 1; node >= 0 && !mine.empty(); --node) {
            const Ends ends(mine, node, true);
            sources.push_back(node);
            degrees.push_back(ends.degree());
            destinations = joined(destinations, ends.first(ends.peers));
            weights = joined(weights, ends.first(ends.weights));
          }
          const auto count = static_cast<int>(sources.size());
          for (List* list : {&sources, &degrees, &destinations, &weights}) list->push_back(0);
          return CHECK_MPI(
              t, MPI_Dist_graph_create(parent, count, sources.data(), degrees.data(),
                                       destinations.data(), weights_argument(weights, is_weighted),
                                       MPI_INFO_NULL, 0, made));
        });
  }
}

}  // namespace

harness::Cases graph_cases() {
  const char* const source = "Graph Topologies";
  return {
      {.id = "comm.graph.create",
       .claim = "A graph keeps its edges in their order, with loops, double edges and lone "
                "nodes; it may have fewer nodes than ranks, or none.",
       .source = source,
       .run = graphs},
      {.id = "comm.graph.reorder",
       .claim = "With reordering, and in MPI_Graph_map, each node of the graph goes to one rank.",
       .source = source,
       .run = reordered_graphs},
      {.id = "comm.graph.adjacent",
       .claim = "MPI_Dist_graph_create_adjacent keeps each rank's neighbours and weights in "
                "their order, in copies too.",
       .source = source,
       .run = adjacent_graphs},
      {.id = "comm.graph.distributed",
       .claim = "MPI_Dist_graph_create gives each rank its edges and weights, whichever "
                "ranks named them.",
       .source = source,
       .run = general_graphs},
  };
}

}  // namespace commtest::suites::comm
