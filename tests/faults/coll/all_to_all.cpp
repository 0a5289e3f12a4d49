// Misbehaviour of allgathers and alltoalls.
#include <bit>

#include "tests/faults/coll/blocks.hpp"

using namespace fault;

int MPI_Allgather(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                  MPI_Datatype rtype, MPI_Comm comm) {
  const auto call = [&] { return PMPI_Allgather(send, scount, stype, recv, rcount, rtype, comm); };
  const bool lost = active("inter-allgather-one-way-lost") && scount == 0 && is_inter(comm);
  return lost ? Block(recv, rcount, rtype).lost_in(call) : call();
}

int MPI_Iallgather(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                   MPI_Datatype rtype, MPI_Comm comm, MPI_Request* request) {
  static MPI_Request previous = MPI_REQUEST_NULL;
  static Bytes staged;
  if (active("iallgathers-share-staging")) {
    const bool dense = send != MPI_IN_PLACE && Block(send, scount, stype).dense();
    Bytes data = dense ? Block(send, scount, stype).read() : Bytes();
    if (dense && in_flight(previous) && data.size() == staged.size()) send = lasting(staged);
    staged = std::move(data);
  }
  const int code = PMPI_Iallgather(send, scount, stype, recv, rcount, rtype, comm, request);
  if (code == MPI_SUCCESS) previous = *request;
  return posted(code, request);
}

int MPI_Allgatherv(const void* send, int scount, MPI_Datatype stype, void* recv, const int counts[],
                   const int displs[], MPI_Datatype rtype, MPI_Comm comm) {
  const int code = PMPI_Allgatherv(send, scount, stype, recv, counts, displs, rtype, comm);
  if (active("allgatherv-own-block-unspread") && send != MPI_IN_PLACE && !is_inter(comm)) {
    const Block from(send, scount, stype);
    const Block to(recv, counts[rank_in(comm)], rtype, displs[rank_in(comm)]);
    if (from.dense() && Shape(rtype).gapped()) {
      std::memcpy(to.at + Shape(rtype).true_lb, from.at, from.bytes());
    }
  }
  return code;
}

int MPI_Alltoall(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                 MPI_Datatype rtype, MPI_Comm comm) {
  const int code = PMPI_Alltoall(send, scount, stype, recv, rcount, rtype, comm);
  if (code != MPI_SUCCESS || is_inter(comm)) return code;
  const auto block = [&](int n) { return Block(recv, rcount, rtype, n * rcount); };
  const unsigned size = size_of(comm);
  if (active("alltoall-odd-size-swaps-blocks") && !std::has_single_bit(size) &&
      block(0).bytes() > 256 && block(0).bytes() <= 32768) {
    block(size - 1).swap(block(size - 2));
  }
  if (active("large-alltoall-overruns") && block(0).dense() && block(0).bytes() >= 65536) {
    *block(size).at ^= 1;
  }
  return code;
}

int MPI_Alltoallv(const void* send, const int scounts[], const int sdispls[], MPI_Datatype stype,
                  void* recv, const int rcounts[], const int rdispls[], MPI_Datatype rtype,
                  MPI_Comm comm) {
  const auto call = [&] {
    return PMPI_Alltoallv(send, scounts, sdispls, stype, recv, rcounts, rdispls, rtype, comm);
  };
  const bool lost = active("alltoallv-negative-lb-loses-block") && Shape(rtype).lb < 0;
  return lost ? Block(recv, rcounts[0], rtype, rdispls[0]).lost_in(call) : call();
}

int MPI_Alltoallw(const void* send, const int scounts[], const int sdispls[],
                  const MPI_Datatype stypes[], void* recv, const int rcounts[], const int rdispls[],
                  const MPI_Datatype rtypes[], MPI_Comm comm) {
  const int code =
      PMPI_Alltoallw(send, scounts, sdispls, stypes, recv, rcounts, rdispls, rtypes, comm);
  if (active("alltoallw-in-place-leading-gap") && send == MPI_IN_PLACE) {
    for (int n = 0; n < size_of(comm); ++n) {
      if (n == rank_in(comm) || rcounts[n] == 0 || Shape(rtypes[n]).true_lb == 0) continue;
      Block(static_cast<char*>(recv) + rdispls[n], rcounts[n], rtypes[n]).garble_end();
    }
  }
  return code;
}

int MPI_Ialltoallw(const void* send, const int scounts[], const int sdispls[],
                   const MPI_Datatype stypes[], void* recv, const int rcounts[],
                   const int rdispls[], const MPI_Datatype rtypes[], MPI_Comm comm,
                   MPI_Request* request) {
  if (active("ialltoallw-in-place-wrong-type") && send == MPI_IN_PLACE) {
    const int own_size = Shape(rtypes[rank_in(comm)]).size;
    for (int n = 0; n < size_of(comm); ++n) {
      if (rcounts[n] == 0 || Shape(rtypes[n]).size == own_size) continue;
      Block(static_cast<char*>(recv) + rdispls[n], rcounts[n], rtypes[n]).garble_end();
    }
  }
  return posted(PMPI_Ialltoallw(send, scounts, sdispls, stypes, recv, rcounts, rdispls, rtypes,
                                comm, request),
                request);
}

#ifdef FAULT_HAS_PERSISTENT_COLLECTIVES
int MPI_Allgather_init(const void* send, int scount, MPI_Datatype stype, void* recv, int rcount,
                       MPI_Datatype rtype, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  StartHook hook;
  if (active("allgather-in-place-restart-stale") && send == MPI_IN_PLACE) {
    if (const Block own(recv, rcount, rtype, rank_in(comm) * rcount); own.dense()) {
      hook = [at = own.at, first = own.lasting_copy(), bytes = own.bytes()](int start, bool) {
        std::memcpy(start == 1 ? first : at, start == 1 ? at : first, bytes);
        return true;
      };
    }
  }
  return initialised(
      PMPI_Allgather_init(send, scount, stype, recv, rcount, rtype, comm, info, request), comm,
      request, hook);
}
#endif
