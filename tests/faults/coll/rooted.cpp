// Misbehaviour of barriers, broadcasts, gathers and scatters.
#include <algorithm>
#include <numeric>

#include "tests/faults/coll/blocks.hpp"

using namespace fault;

namespace {

void synchronise_if_odd(MPI_Comm comm) {
  if (active("rooted-calls-synchronise")) PMPI_Barrier(comm);
}

bool is_derived(MPI_Datatype type) {
  int unused = 0, combiner = 0;
  PMPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
  return combiner != MPI_COMBINER_NAMED;
}

}  // namespace

int MPI_Barrier(MPI_Comm comm) {
  if (active("inter-barrier-is-local") && is_inter(comm)) return MPI_SUCCESS;
  return PMPI_Barrier(comm);
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  synchronise_if_odd(comm);
  const int code = PMPI_Bcast(buffer, count, type, root, comm);
  if (active("bcast-mixed-types-garbles-end") && code == MPI_SUCCESS && !is_inter(comm)) {
    const Block all(buffer, count, type);
    int root_count = count;
    PMPI_Bcast(&root_count, 1, MPI_INT, root, comm);
    if (root_count != count && all.bytes() > 8192) all.garble_end();
  }
  return code;
}

int MPI_Ibcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
               MPI_Request* request) {
  if (active("ibcast-garbles-remainder") && root > 0 && is_intra_root(root, comm)) {
    const Block all(buffer, count, type);
    if (all.dense() && all.bytes() > 12288 && count % size_of(comm) != 0) {
      buffer = all.lasting_copy();
      Block(buffer, count, type).garble_end();
    }
  }
  return posted(PMPI_Ibcast(buffer, count, type, root, comm, request), request);
}

int MPI_Gather(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
               MPI_Datatype rtype, int root, MPI_Comm comm) {
  synchronise_if_odd(comm);
  if (active("gather-in-place-reads-slot-zero") && send == MPI_IN_PLACE) {
    Block(recv, rcount, rtype, root * rcount).write(Block(recv, rcount, rtype).read());
  }
  const int code = PMPI_Gather(send, scount, stype, recv, rcount, rtype, root, comm);
  const bool truncated = active("gather-derived-to-plain-truncates") && is_intra_root(root, comm) &&
                         send != MPI_IN_PLACE && Block(send, scount, stype).bytes() > 6000 &&
                         is_derived(stype) && !is_derived(rtype);
  return truncated ? MPI_ERR_TRUNCATE : code;
}

int MPI_Gatherv(const void* send, int scount, MPI_Datatype stype, void* recv, const int counts[],
                const int displs[], MPI_Datatype rtype, int root, MPI_Comm comm) {
  synchronise_if_odd(comm);
  if (active("gatherv-empty-block-is-written") && is_intra_root(root, comm)) {
    int end = 0;
    for (int n = 0; n < size_of(comm); ++n) {
      if (counts[n] > 0) end = std::max(end, displs[n] + counts[n]);
    }
    for (int n = 0; n < size_of(comm); ++n) {
      if (counts[n] != 0 || displs[n] < 0 || displs[n] >= end) continue;
      Block(recv, 1, rtype, displs[n]).garble_end();
    }
  }
  return PMPI_Gatherv(send, scount, stype, recv, counts, displs, rtype, root, comm);
}

int MPI_Igatherv(const void* send, int scount, MPI_Datatype stype, void* recv, const int counts[],
                 const int displs[], MPI_Datatype rtype, int root, MPI_Comm comm,
                 MPI_Request* request) {
  if (active("igatherv-assumes-ascending") && is_intra_root(root, comm)) {
    const int size = size_of(comm);
    if (!std::is_sorted(displs, displs + size)) {
      int* packed = lasting(std::vector<int>(size));
      std::exclusive_scan(counts, counts + size, packed, *std::min_element(displs, displs + size));
      displs = packed;
    }
  }
  return posted(
      PMPI_Igatherv(send, scount, stype, recv, counts, displs, rtype, root, comm, request),
      request);
}

int MPI_Scatter(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                MPI_Datatype rtype, int root, MPI_Comm comm) {
  synchronise_if_odd(comm);
  const auto call = [&] {
    return PMPI_Scatter(send, scount, stype, recv, rcount, rtype, root, comm);
  };
  const bool lost = active("scatter-heeds-ignored-count") && scount <= 0 && !is_inter(comm) &&
                    root != rank_in(comm);
  return lost ? Block(recv, rcount, rtype).lost_in(call) : call();
}

int MPI_Iscatter(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                 MPI_Datatype rtype, int root, MPI_Comm comm, MPI_Request* request) {
  if (active("inter-iscatter-uses-local-size") && root == MPI_ROOT) {
    int remote = 0;
    PMPI_Comm_remote_size(comm, &remote);
    const Block all(send, scount * remote, stype);
    if (all.dense() && remote > size_of(comm)) {
      send = all.lasting_copy();
      Block(send, scount, stype, (remote - 1) * scount).write(Block(send, scount, stype).read());
    }
  }
  return posted(PMPI_Iscatter(send, scount, stype, recv, rcount, rtype, root, comm, request),
                request);
}

int MPI_Iscatterv(const void* send, const int counts[], const int displs[], MPI_Datatype stype,
                  void* recv, int rcount, MPI_Datatype rtype, int root, MPI_Comm comm,
                  MPI_Request* request) {
  if (active("iscatterv-steps-by-size") && is_intra_root(root, comm) && Shape(stype).gapped()) {
    PMPI_Type_create_resized(stype, 0, Shape(stype).size, &stype);
    PMPI_Type_commit(&stype);
  }
  return posted(
      PMPI_Iscatterv(send, counts, displs, stype, recv, rcount, rtype, root, comm, request),
      request);
}

#ifdef FAULT_HAS_PERSISTENT_COLLECTIVES
int MPI_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  StartHook hook;
  if (active("barrier-restart-is-local")) hook = [](int start, bool) { return start == 1; };
  return initialised(PMPI_Barrier_init(comm, info, request), comm, request, hook);
}

int MPI_Bcast_init(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
                   MPI_Info info, MPI_Request* request) {
  StartHook hook;
  if (active("bcast-startall-sends-stale") && is_intra_root(root, comm)) {
    if (const Block user(buffer, count, type); user.dense()) {
      buffer = user.lasting_copy();
      hook = [buffer, from = user.at, bytes = user.bytes()](int start, bool by_startall) {
        if (start == 1 || !by_startall) std::memcpy(buffer, from, bytes);
        return true;
      };
    }
  }
  return initialised(PMPI_Bcast_init(buffer, count, type, root, comm, info, request), comm, request,
                     hook);
}

int MPI_Gather_init(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                    MPI_Datatype rtype, int root, MPI_Comm comm, MPI_Info info,
                    MPI_Request* request) {
  if (active("gather-init-reads-at-init") && send != MPI_IN_PLACE && is_intra_root(root, comm)) {
    if (const Block user(send, scount, stype); user.dense()) send = user.lasting_copy();
  }
  return initialised(
      PMPI_Gather_init(send, scount, stype, recv, rcount, rtype, root, comm, info, request), comm,
      request, {});
}
#endif
