#include "suites/ulfm/team.hpp"

#include <algorithm>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"

namespace commtest::suites::ulfm {
namespace {

int index_of(const Ranks& ranks, int rank) {
  return static_cast<int>(std::ranges::find(ranks, rank) - ranks.begin());
}

Team settled(Context& t, Team team) {
  meet(t);
  return team;
}

}  // namespace

RankSet Team::members() const {
  RankSet all = RankSet::of(local);
  all.add(RankSet::of(remote));
  return all;
}

int Team::address_of(int world_rank) const { return index_of(peers(), world_rank); }

Team self_team(Context& t) {
  return settled(t, {mpi::duplicate(t, MPI_COMM_SELF).release(), {t.rank()}});
}

Team world_team(Context& t) { return std::move(world_teams(t, 1).front()); }

Team reversed_team(Context& t) {
  Ranks order = RankSet::all(t.size()).list();
  std::ranges::reverse(order);
  return settled(t, {mpi::split(t, MPI_COMM_WORLD, 0, t.size() - t.rank()).release(), order});
}

Team inter_team(Context& t) {
  const int low_size = t.size() / 2;
  Ranks local = RankSet::all(low_size).list();
  Ranks remote = RankSet::all(t.size()).without(RankSet::all(low_size)).list();
  if (t.rank() >= low_size) std::swap(local, remote);
  return settled(t, {mpi::intercommunicator(t, low_size).release(), local, remote});
}

std::vector<Team> world_teams(Context& t, std::size_t count) {
  std::vector<Team> teams;
  while (teams.size() < count) {
    teams.push_back({mpi::duplicate(t, MPI_COMM_WORLD).release(), RankSet::all(t.size()).list()});
  }
  meet(t);
  return teams;
}

void warm_up(Context& t, const Team& team) {
  int value = 0;
  std::vector<int> values(team.local.size());
  SETUP_MPI(t, MPI_Bcast(&value, 1, MPI_INT, 0, team.comm));
  SETUP_MPI(t, MPI_Allgather(&value, 1, MPI_INT, values.data(), 1, MPI_INT, team.comm));
}

void add_for_each_shape(Cases& cases, const Case& pattern, void (*body)(Context&, const Team&)) {
  struct Shape {
    const char* suffix;
    const char* phrase;
    int ranks;
    Team (*make)(Context&);
  };
  constexpr Shape kShapes[] = {{".self", "On a duplicate of MPI_COMM_SELF, ", 1, self_team},
                               {".world", "On a duplicate of MPI_COMM_WORLD, ", 1, world_team},
                               {".inter", "On an intercommunicator, ", 2, inter_team}};
  for (const Shape& shape : kShapes) {
    Case& one = cases.emplace_back(pattern);
    one.id += shape.suffix;
    one.claim.insert(0, shape.phrase);
    one.needs.ranks = shape.ranks;
    one.run = [body, make = shape.make](Context& t) { body(t, make(t)); };
  }
}

Ranks without(Ranks ranks, const RankSet& gone) {
  std::erase_if(ranks, [&](int rank) { return gone.contains(rank); });
  return ranks;
}

Ranks world_ranks(Context& t, MPI_Group group) {
  int size = 0;
  SETUP_MPI(t, MPI_Group_size(group, &size));
  if (size == 0) return {};
  mpi::Group world;
  SETUP_MPI(t, MPI_Comm_group(MPI_COMM_WORLD, world.address()));
  const Ranks positions = RankSet::all(size).list();
  Ranks ranks(size);
  SETUP_MPI(t, MPI_Group_translate_ranks(group, size, positions.data(), world, ranks.data()));
  return ranks;
}

Ranks local_ranks(Context& t, MPI_Comm comm) {
  mpi::Group group;
  SETUP_MPI(t, MPI_Comm_group(comm, group.address()));
  return world_ranks(t, group);
}

Ranks remote_ranks(Context& t, MPI_Comm comm) {
  int inter = 0;
  SETUP_MPI(t, MPI_Comm_test_inter(comm, &inter));
  if (inter == 0) return {};
  mpi::Group group;
  SETUP_MPI(t, MPI_Comm_remote_group(comm, group.address()));
  return world_ranks(t, group);
}

Ranks host_mates(Context& t) {
  mpi::Comm host;
  SETUP_MPI(t, MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                                   host.address()));
  return local_ranks(t, host);
}

void skip_on_one_host(Context& t) {
  if (std::ssize(host_mates(t)) < t.size()) return;
  t.skip("all ranks are on one host: run on two or more, as with --hostfile");
}

int neighbour(const Context& t, const Ranks& ring, int steps) {
  const int size = static_cast<int>(ring.size());
  return ring[(index_of(ring, t.rank()) + size + steps) % size];
}

}  // namespace commtest::suites::ulfm
