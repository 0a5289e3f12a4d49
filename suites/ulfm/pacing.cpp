#include "suites/ulfm/pacing.hpp"

#include <mpi.h>

namespace commtest::suites::ulfm {
namespace {

constexpr int kPacingTag = 7001;

// Both can fail only if the peer has died, and then nobody needs to wait for it.
void signal(int rank) { PMPI_Send(nullptr, 0, MPI_BYTE, rank, kPacingTag, MPI_COMM_WORLD); }
void await(int rank) {
  PMPI_Recv(nullptr, 0, MPI_BYTE, rank, kPacingTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

std::vector<int> others(const Context& t) { return survivors(t).without({t.rank()}).list(); }

}  // namespace

RankSet survivors(const Context& t) { return RankSet::all(t.size()).without(t.victims()); }

void report_to(Context& t, const RankSet& listeners) {
  t.entering("a wait for the other living ranks");
  const bool listening = listeners.contains(t.rank());
  std::vector<MPI_Request> arrivals;
  if (listening) {
    for (const int rank : others(t)) {
      PMPI_Irecv(nullptr, 0, MPI_BYTE, rank, kPacingTag, MPI_COMM_WORLD, &arrivals.emplace_back());
    }
  }
  for (const int rank : listeners.without({t.rank()}).list()) signal(rank);
  for (MPI_Request& arrival : arrivals) PMPI_Wait(&arrival, MPI_STATUS_IGNORE);
}

void meet(Context& t) {
  const int leader = survivors(t).at(0);
  report_to(t, {leader});
  if (t.rank() != leader) return await(leader);
  for (const int rank : others(t)) signal(rank);
}

void kill(Context& t, const RankSet& victims) {
  report_to(t, victims);
  t.kill(victims);
}

}  // namespace commtest::suites::ulfm
