#include "suites/ulfm/communicators.hpp"

#include <algorithm>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"

namespace commtest::suites::ulfm {
namespace {

int index_of(const Ranks& ranks, int rank) {
  return static_cast<int>(std::ranges::find(ranks, rank) - ranks.begin());
}

Communicator settled(Context& t, const kit::CommShape& shape) {
  Communicator made = shape.make(t);
  meet(t);
  return made;
}

}  // namespace

Communicator new_self(Context& t) {
  return settled(t, kit::shape::duplicate_of(kit::shape::self()));
}

Communicator new_world(Context& t) { return std::move(new_worlds(t, 1).front()); }

Communicator new_reversed(Context& t) { return settled(t, kit::shape::reversed()); }

Communicator new_inter(Context& t) { return settled(t, kit::shape::inter(t.size() / 2)); }

std::vector<Communicator> new_worlds(Context& t, std::size_t count) {
  const kit::CommShape shape = kit::shape::duplicate_of(kit::shape::world());
  std::vector<Communicator> made;
  while (made.size() < count) made.push_back(shape.make(t));
  meet(t);
  return made;
}

void warm_up(Context& t, const Communicator& team) {
  int value = 0;
  std::vector<int> values(team.local.size());
  SETUP_MPI(t, MPI_Bcast(&value, 1, MPI_INT, 0, team.comm));
  SETUP_MPI(t, MPI_Allgather(&value, 1, MPI_INT, values.data(), 1, MPI_INT, team.comm));
}

void add_for_each_shape(Cases& cases, const Case& pattern,
                        void (*body)(Context&, const Communicator&)) {
  struct Shape {
    const char* suffix;
    const char* phrase;
    int ranks;
    Communicator (*make)(Context&);
  };
  constexpr Shape kShapes[] = {{".self", "On a duplicate of MPI_COMM_SELF, ", 1, new_self},
                               {".world", "On a duplicate of MPI_COMM_WORLD, ", 1, new_world},
                               {".inter", "On an intercommunicator, ", 2, new_inter}};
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
