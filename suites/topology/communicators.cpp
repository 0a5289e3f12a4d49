#include <mpi.h>

#include <algorithm>
#include <numeric>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/kit/comm_shapes.hpp"
#include "suites/topology/job.hpp"

namespace commtest::suites::topology {
namespace {

using Server = harness::TableLayout::Server;

// The world ranks that the table puts in one communicator of this kind with `rank`.
std::vector<int> companions(const harness::TableLayout& table, const std::string& kind, int rank) {
  const Server& mine = *std::ranges::find_if(
      table.servers, [&](const Server& server) { return std::ranges::count(server.ranks, rank); });
  const std::size_t position = std::ranges::find(mine.ranks, rank) - mine.ranks.begin();
  std::vector<int> ranks;
  for (const Server& server : table.servers) {
    if (kind == "position") {
      if (position < server.ranks.size()) ranks.push_back(server.ranks[position]);
    } else if (kind == "pod" ? server.pod == mine.pod : &server == &mine) {
      ranks.insert(ranks.end(), server.ranks.begin(), server.ranks.end());
    }
  }
  std::ranges::sort(ranks);
  return ranks;
}

void holds_its_ranks(harness::Context& t, const std::string& kind) {
  const harness::TableLayout& table = table_of_job(t);
  const std::vector<kit::NamedComm> comms = kit::table_communicators(t);
  const auto named = std::ranges::find(comms, kind, &kit::NamedComm::kind);
  if (named == comms.end()) t.skip("give a 1.2 rank table with super_pod_list");
  const auto scope = t.on("comm", named->name);
  MPI_Comm comm = named->comm;
  const std::vector<int> expected = companions(table, kind, t.rank());

  const int rank = t.rank();
  std::vector<int> members(mpi::size_of(comm), -1);
  CHECK_MPI(t, MPI_Allgather(&rank, 1, MPI_INT, members.data(), 1, MPI_INT, comm));
  t.equal("the world ranks of the members", members, expected);

  const long long term = rank + 1;
  long long sum = 0;
  CHECK_MPI(t, MPI_Allreduce(&term, &sum, 1, MPI_LONG_LONG, MPI_SUM, comm));
  t.equal(
      "the sum of world rank + 1", sum,
      std::accumulate(expected.begin(), expected.end(), static_cast<long long>(expected.size())));
}

harness::Case communicator(const std::string& kind, const char* whose) {
  return {.id = "topology.comm." + kind,
          .claim = fmt::format("The communicator of {} holds just those ranks, in order, and "
                               "reduces over them.",
                               whose),
          .source = "MPI standard, Communicator Constructors",
          .run = [=](harness::Context& t) { holds_its_ranks(t, kind); }};
}

}  // namespace

harness::Cases communicator_cases() {
  return {communicator("server", "each server's ranks"),
          communicator("position", "the ranks at one device position across servers"),
          communicator("pod", "each super pod's ranks")};
}

}  // namespace commtest::suites::topology
