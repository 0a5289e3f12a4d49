#include "suites/kit/comm_shapes.hpp"

#include <algorithm>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"

namespace commtest::kit {
namespace {

using harness::Context;
using OfRank = std::function<int(int world_rank)>;

Communicator split_world(Context& t, const OfRank& colour, const OfRank& key) {
  Ranks local = RankSet::all(t.size()).list();
  std::erase_if(local, [&](int rank) { return colour(rank) != colour(t.rank()); });
  std::ranges::stable_sort(local, {}, key);
  return {mpi::split(t, MPI_COMM_WORLD, colour(t.rank()), key(t.rank())).release(), local};
}

CommShape split_shape(std::string name, OfRank colour, OfRank key) {
  return {std::move(name), [colour = std::move(colour), key = std::move(key)](Context& t) {
            return split_world(t, colour, key);
          }};
}

int one_colour(int /*rank*/) { return 0; }
int parity(int rank) { return rank % 2; }
int forwards(int rank) { return rank; }
int backwards(int rank) { return -rank; }

}  // namespace

RankSet Communicator::members() const {
  RankSet all = RankSet::of(local);
  all.add(RankSet::of(remote));
  return all;
}

int Communicator::rank_of(int world_rank) const {
  return static_cast<int>(std::ranges::find(local, world_rank) - local.begin());
}

int Communicator::address_of(int world_rank) const {
  return static_cast<int>(std::ranges::find(peers(), world_rank) - peers().begin());
}

namespace shape {

constexpr int kCountedRanks = harness::TrialGate::kCountedRanks;

CommShape world() {
  return {"MPI_COMM_WORLD",
          [](Context& t) { return Communicator{MPI_COMM_WORLD, RankSet::all(t.size()).list()}; },
          true};
}

CommShape self() {
  return {"MPI_COMM_SELF", [](Context& t) { return Communicator{MPI_COMM_SELF, {t.rank()}}; },
          true};
}

CommShape duplicate_of(const CommShape& original) {
  const auto make = [original](Context& t) {
    Communicator copy{};
    with_communicator(t, original, [&](const Communicator& made) {
      copy = {mpi::duplicate(t, made.comm).release(), made.local, made.remote};
    });
    return copy;
  };
  return {.name = "a duplicate of " + original.name, .make = make, .inter = original.inter};
}

CommShape reversed() { return split_shape("the world in reverse order", one_colour, backwards); }

CommShape odd_first() {
  return split_shape("the world with odd ranks first", one_colour,
                     [](int rank) { return 1 - parity(rank); });
}

CommShape halves() { return split_shape("a half of MPI_COMM_WORLD", parity, one_colour); }

CommShape reversed_halves() {
  return split_shape("a reversed half of MPI_COMM_WORLD", parity, backwards);
}

std::vector<int> smaller_sizes(int ranks) {
  std::vector<int> sizes;
  for (int size = 2; size <= (ranks < kCountedRanks ? ranks - 1 : kCountedRanks); ++size)
    sizes.push_back(size);
  return sizes;
}

CommShape blocks_of(int size) {
  return split_shape(
      fmt::format("a block of up to {} ranks", size),
      [size](int rank) { return rank - rank % kCountedRanks % size; }, forwards);
}

CommShape cartesian() {
  return {"a Cartesian communicator", [](Context& t) {
            const int extents[] = {t.size(), 1};
            const int periodic[] = {1, 0};
            MPI_Comm grid = MPI_COMM_NULL;
            SETUP_MPI(t, MPI_Cart_create(MPI_COMM_WORLD, 2, extents, periodic, 0, &grid));
            mpi::keep_errors_returning(grid);
            return Communicator{grid, RankSet::all(t.size()).list()};
          }};
}

CommShape inter(int low_size) {
  const auto make = [low_size](Context& t) {
    const Communicator half =
        split_world(t, [=](int rank) { return rank < low_size ? 0 : 1; }, forwards);
    const mpi::Comm side(half.comm);
    const Ranks remote = RankSet::all(t.size()).without(half.members()).list();
    const int remote_leader = remote.front();
    mpi::Comm inter;
    SETUP_MPI(t, MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, remote_leader, 0, inter.address()));
    SETUP_MPI(t, MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN));
    return Communicator{inter.release(), half.local, remote};
  };
  return {.name = "an intercommunicator", .make = make, .inter = true};
}

}  // namespace shape

void with_communicator(harness::Context& t, const CommShape& shape,
                       const std::function<void(const Communicator&)>& use) {
  const Communicator made = shape.make(t);
  const mpi::Comm owner(shape.predefined ? MPI_COMM_NULL : made.comm);
  use(made);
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
  if (mine == servers.end())
    t.error("the rank table", {ProblemKind::setup, "it has no entry for this rank"});
  const auto position = std::ranges::find(mine->ranks, t.rank()) - mine->ranks.begin();
  const auto add = [&](const std::string& kind, const std::string& id, std::ptrdiff_t colour) {
    comms.push_back(
        {kind, kind + " " + id, mpi::split(t, MPI_COMM_WORLD, static_cast<int>(colour), t.rank())});
  };
  add("server", mine->id, mine - servers.begin());
  add("position", std::to_string(position), position);
  if (std::ranges::any_of(servers, [](const Server& server) { return !server.pod.empty(); })) {
    add("pod", mine->pod, std::ranges::find(servers, mine->pod, &Server::pod) - servers.begin());
  }
  return comms;
}

}  // namespace commtest::kit
