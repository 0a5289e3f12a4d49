#include "core/mpi/comms.hpp"

#include <algorithm>

#include "core/mpi/checks.hpp"

namespace commtest::mpi {

int rank_in(MPI_Comm comm) {
  int rank = MPI_UNDEFINED;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

Comm duplicate(harness::Context& t, MPI_Comm comm) {
  Comm copy;
  SETUP_MPI(t, MPI_Comm_dup(comm, copy.address()));
  return copy;
}

Comm split(harness::Context& t, MPI_Comm comm, int colour, int key) {
  Comm part;
  SETUP_MPI(t, MPI_Comm_split(comm, colour, key, part.address()));
  return part;
}

Comm intercommunicator(harness::Context& t, int low_size) {
  const bool low = t.rank() < low_size;
  const Comm side = split(t, MPI_COMM_WORLD, low ? 0 : 1, t.rank());
  const int remote_leader = low ? low_size : 0;
  Comm inter;
  SETUP_MPI(t, MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, remote_leader, 0, inter.address()));
  SETUP_MPI(t, MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN));
  return inter;
}

std::vector<NamedComm> table_communicators(harness::Context& t) {
  using Server = harness::TableLayout::Server;
  std::vector<NamedComm> comms;
  const auto& table = t.settings().table;
  if (!table || table->rank_count() != t.size()) return comms;

  const auto& servers = table->servers;
  const auto mine = std::ranges::find_if(servers, [&](const Server& server) {
    return std::ranges::find(server.ranks, t.rank()) != server.ranks.end();
  });
  if (mine == servers.end()) t.error("the rank table", "it has no entry for this rank");
  const auto position = std::ranges::find(mine->ranks, t.rank()) - mine->ranks.begin();
  const auto add = [&](const std::string& kind, const std::string& id, std::ptrdiff_t colour) {
    comms.push_back(
        {kind, kind + " " + id, split(t, MPI_COMM_WORLD, static_cast<int>(colour), t.rank())});
  };
  add("server", mine->id, mine - servers.begin());
  add("position", std::to_string(position), position);
  if (std::ranges::any_of(servers, [](const Server& server) { return !server.pod.empty(); })) {
    add("pod", mine->pod, std::ranges::find(servers, mine->pod, &Server::pod) - servers.begin());
  }
  return comms;
}

}  // namespace commtest::mpi
