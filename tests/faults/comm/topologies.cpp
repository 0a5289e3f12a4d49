// Misbehaviour of Cartesian and graph topologies.
#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <vector>

#include "tests/faults/comm/origin.hpp"

using namespace fault;

int MPI_Topo_test(MPI_Comm comm, int* kind) {
  const int code = PMPI_Topo_test(comm, kind);
  if (active("idup-loses-topology") && came_from(Origin::kIdup, comm)) *kind = MPI_UNDEFINED;
  return code;
}

int MPI_Dims_create(int nodes, int count, int dims[]) {
  const bool lopsided = active("dims-power-of-two-lopsided") && count >= 3 && nodes >= 16 &&
                        std::has_single_bit(static_cast<unsigned>(nodes)) &&
                        std::count(dims, dims + count, 0) == count;
  if (lopsided) dims[count - 1] = 1;
  return PMPI_Dims_create(nodes, count, dims);
}

int MPI_Cart_create(MPI_Comm comm, int count, const int dims[], const int periods[], int reorder,
                    MPI_Comm* made) {
  if (!active("cart-reorder-reverses") || reorder == 0 || count < 0 || is_inter(comm)) {
    return PMPI_Cart_create(comm, count, dims, periods, reorder, made);
  }
  const int nodes = std::accumulate(dims, dims + count, 1, std::multiplies<>());
  const int rank = rank_in(comm);
  MPI_Comm reversed = MPI_COMM_NULL;
  PMPI_Comm_split(comm, 0, rank < nodes ? -rank : rank, &reversed);
  const int code = PMPI_Cart_create(reversed, count, dims, periods, 0, made);
  PMPI_Comm_free(&reversed);
  return code;
}

int MPI_Cart_sub(MPI_Comm comm, const int remain[], MPI_Comm* made) {
  const int code = PMPI_Cart_sub(comm, remain, made);
  if (active("empty-cart-sub-gives-null") && code == MPI_SUCCESS && rank_in(comm) != 0) {
    int kept = 0;
    PMPI_Cartdim_get(*made, &kept);
    if (kept == 0) PMPI_Comm_free(made);
  }
  const bool nested = came_from(Origin::kCartSub, comm) || came_from(Origin::kSubOfSub, comm);
  return made_by(nested ? Origin::kSubOfSub : Origin::kCartSub, code, made);
}

int MPI_Cart_get(MPI_Comm comm, int room, int dims[], int periods[], int coords[]) {
  const int code = PMPI_Cart_get(comm, room, dims, periods, coords);
  if (active("sub-of-sub-loses-periods") && came_from(Origin::kSubOfSub, comm)) {
    int count = 0;
    PMPI_Cartdim_get(comm, &count);
    std::fill_n(periods, std::min(count, room), 0);
  }
  return code;
}

int MPI_Cart_shift(MPI_Comm comm, int direction, int step, int* source, int* dest) {
  const int code = PMPI_Cart_shift(comm, direction, step, source, dest);
  if (active("long-shift-does-not-wrap") && code == MPI_SUCCESS) {
    int count = 0;
    PMPI_Cartdim_get(comm, &count);
    std::vector<int> dims(count), unused(count);
    PMPI_Cart_get(comm, count, dims.data(), unused.data(), unused.data());
    if (direction < count && std::abs(step) > dims[direction]) *source = *dest = MPI_PROC_NULL;
  }
  return code;
}

int MPI_Graph_neighbors_count(MPI_Comm comm, int rank, int* count) {
  const int code = PMPI_Graph_neighbors_count(comm, rank, count);
  if (active("graph-counts-repeated-edge-once") && code == MPI_SUCCESS && *count > 0) {
    std::vector<int> neighbours(*count);
    PMPI_Graph_neighbors(comm, rank, *count, neighbours.data());
    *count = std::set<int>(neighbours.begin(), neighbours.end()).size();
  }
  return code;
}

int MPI_Dist_graph_neighbors_count(MPI_Comm comm, int* in, int* out, int* weighted) {
  const int code = PMPI_Dist_graph_neighbors_count(comm, in, out, weighted);
  if (active("dup-makes-graph-weighted") && came_from(Origin::kDup, comm)) *weighted = 1;
  return code;
}

int MPI_Dist_graph_create(MPI_Comm comm, int count, const int sources[], const int degrees[],
                          const int dests[], const int weights[], MPI_Info info, int reorder,
                          MPI_Comm* made) {
  std::vector<int> kept[4];
  if (active("dist-graph-edges-backwards") && count > 0) {
    const int edges = std::accumulate(degrees, degrees + count, 0);
    const auto backwards = [&kept](int slot, const int* list, int length) {
      kept[slot].assign(list, list + length);
      std::ranges::reverse(kept[slot]);
      return length == 0 ? list : kept[slot].data();
    };
    sources = backwards(0, sources, count);
    degrees = backwards(1, degrees, count);
    dests = backwards(2, dests, edges);
    if (weights != MPI_UNWEIGHTED) weights = backwards(3, weights, edges);
  }
  return PMPI_Dist_graph_create(comm, count, sources, degrees, dests, weights, info, reorder, made);
}
