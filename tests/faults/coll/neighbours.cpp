// Misbehaviour of neighbourhood collectives.
#include <algorithm>

#include "tests/faults/coll/blocks.hpp"

using namespace fault;

namespace {

// The rank behind each receive block; empty unless the communicator has the given topology.
std::vector<int> sources_in(MPI_Comm comm, int topology) {
  int actual = MPI_UNDEFINED, in = 0, out = 0, weighted = 0;
  PMPI_Topo_test(comm, &actual);
  if (actual != topology) return {};
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(comm, &in);
    std::vector<int> sources(2 * in);
    for (int d = 0; d < in; ++d) PMPI_Cart_shift(comm, d, 1, &sources[2 * d], &sources[2 * d + 1]);
    return sources;
  }
  PMPI_Dist_graph_neighbors_count(comm, &in, &out, &weighted);
  std::vector<int> sources(in + 1), unused(in + out + 1);
  PMPI_Dist_graph_neighbors(comm, in, sources.data(), unused.data(), out, unused.data(),
                            unused.data());
  sources.pop_back();
  return sources;
}

}  // namespace

int MPI_Neighbor_allgather(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                           MPI_Datatype rtype, MPI_Comm comm) {
  const int code = PMPI_Neighbor_allgather(send, scount, stype, recv, rcount, rtype, comm);
  if (!active("neighbor-allgather-clears-border")) return code;
  for (int n = 0; const int source : sources_in(comm, MPI_CART)) {
    const Block block(recv, rcount, rtype, n++ * rcount);
    if (source == MPI_PROC_NULL) block.write(Bytes(block.bytes()));
  }
  return code;
}

int MPI_Ineighbor_allgatherv(const void* send, int scount, MPI_Datatype stype, void* recv,
                             const int counts[], const int displs[], MPI_Datatype rtype,
                             MPI_Comm comm, MPI_Request* request) {
  if (active("ineighbor-allgatherv-sorts-sources")) {
    const auto sources = sources_in(comm, MPI_DIST_GRAPH);
    if (!std::ranges::is_sorted(sources)) {
      int end = *std::min_element(displs, displs + sources.size());
      int* by_rank = lasting(std::vector<int>(sources.size()));
      for (int rank = 0; rank < size_of(comm); ++rank) {
        for (size_t n = 0; n < sources.size(); ++n) {
          if (sources[n] != rank) continue;
          by_rank[n] = end;
          end += counts[n];
        }
      }
      displs = by_rank;
    }
  }
  return posted(
      PMPI_Ineighbor_allgatherv(send, scount, stype, recv, counts, displs, rtype, comm, request),
      request);
}

int MPI_Neighbor_alltoall(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                          MPI_Datatype rtype, MPI_Comm comm) {
  const int code = PMPI_Neighbor_alltoall(send, scount, stype, recv, rcount, rtype, comm);
  if (!active("repeated-edges-cross")) return code;
  const auto sources = sources_in(comm, MPI_DIST_GRAPH);
  for (size_t n = 0; n < sources.size(); ++n) {
    const size_t first = std::ranges::find(sources, sources[n]) - sources.begin();
    Block(recv, rcount, rtype, first * rcount).swap(Block(recv, rcount, rtype, n * rcount));
  }
  return code;
}

int MPI_Neighbor_alltoallv(const void* send, const int scounts[], const int sdispls[],
                           MPI_Datatype stype, void* recv, const int rcounts[], const int rdispls[],
                           MPI_Datatype rtype, MPI_Comm comm) {
  const int code =
      PMPI_Neighbor_alltoallv(send, scounts, sdispls, stype, recv, rcounts, rdispls, rtype, comm);
  if (!active("short-ring-swaps-directions")) return code;
  const auto sources = sources_in(comm, MPI_CART);
  for (size_t n = 0; n < sources.size(); n += 2) {
    if (sources[n] != sources[n + 1] || sources[n] == MPI_PROC_NULL) continue;
    const int shared = std::min(rcounts[n], rcounts[n + 1]);
    Block(recv, shared, rtype, rdispls[n]).swap(Block(recv, shared, rtype, rdispls[n + 1]));
  }
  return code;
}
