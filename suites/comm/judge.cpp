#include "suites/comm/judge.hpp"

#include <algorithm>

namespace commtest::suites::comm {
namespace {

mpi::Group world_group(Context& t) {
  mpi::Group world;
  SETUP_MPI(t, MPI_Comm_group(MPI_COMM_WORLD, world.address()));
  return world;
}

std::string topology_text(int kind) {
  if (kind == MPI_CART) return "MPI_CART";
  if (kind == MPI_GRAPH) return "MPI_GRAPH";
  if (kind == MPI_DIST_GRAPH) return "MPI_DIST_GRAPH";
  return kind == MPI_UNDEFINED ? "MPI_UNDEFINED" : std::to_string(kind);
}

}  // namespace

int position_in(const Ranks& ranks, int world_rank) {
  const auto found = std::ranges::find(ranks, world_rank);
  return found == ranks.end() ? MPI_UNDEFINED : static_cast<int>(found - ranks.begin());
}

Ranks those_of(const Ranks& ranks, const std::function<bool(int position)>& is_wanted) {
  Ranks wanted;
  for (int position = 0; position < std::ssize(ranks); ++position) {
    if (is_wanted(position)) wanted.push_back(ranks[position]);
  }
  return wanted;
}

Ranks backwards(Ranks ranks) {
  std::ranges::reverse(ranks);
  return ranks;
}

Ranks joined(Ranks first, const Ranks& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

mpi::Group group_of(Context& t, const Ranks& members) {
  mpi::Group group;
  const int nobody = 0;
  SETUP_MPI(t, PMPI_Group_incl(world_group(t), std::ssize(members),
                               members.empty() ? &nobody : members.data(), group.address()));
  return group;
}

Ranks members_of(Context& t, MPI_Group group) {
  int size = 0;
  SETUP_MPI(t, PMPI_Group_size(group, &size));
  const Ranks ranks = RankSet::all(size).list();
  Ranks members(size);
  if (size > 0)
    SETUP_MPI(
        t, PMPI_Group_translate_ranks(group, size, ranks.data(), world_group(t), members.data()));
  return members;
}

bool expect_group(Context& t, const std::string& call, MPI_Group group, const Ranks& members) {
  if (!t.check(group != MPI_GROUP_NULL, call, {ProblemKind::wrong_handle, "gives MPI_GROUP_NULL"}))
    return false;
  const Ranks found = members_of(t, group);
  if (!expect(t, call, "group", found, members,
              std::ranges::is_permutation(found, members) ? ProblemKind::wrong_order
                                                          : ProblemKind::wrong_value)) {
    return false;
  }
  int answer = -1;
  if (CHECK_SYNC_MPI(t, MPI_Group_size(group, &answer)))
    expect(t, "MPI_Group_size", "size", answer, static_cast<int>(members.size()));
  if (CHECK_SYNC_MPI(t, MPI_Group_rank(group, &answer)))
    expect(t, "MPI_Group_rank", "rank", answer, position_in(members, t.rank()));
  return true;
}

bool expect_communicator(Context& t, const std::string& call, const Communicator& expected) {
  const MPI_Comm comm = expected.comm;
  if (expected.local.empty() || comm == MPI_COMM_NULL) {
    t.check(expected.local.empty() == (comm == MPI_COMM_NULL), call,
            {ProblemKind::wrong_handle,
             expected.local.empty() ? "gives a communicator to a rank that is to get MPI_COMM_NULL"
                                    : "gives a member MPI_COMM_NULL"});
    return false;
  }
  int is_inter = -1;
  CHECK_SYNC_MPI(t, MPI_Comm_test_inter(comm, &is_inter));
  if (!expect(t, call, "answer to MPI_Comm_test_inter", is_inter != 0, expected.is_inter()))
    return false;
  mpi::Group group;
  CHECK_SYNC_MPI(t, MPI_Comm_group(comm, group.address()));
  int size = 0;
  int rank = MPI_UNDEFINED;
  CHECK_SYNC_MPI(t, MPI_Comm_size(comm, &size));
  CHECK_SYNC_MPI(t, MPI_Comm_rank(comm, &rank));
  bool is_right = expect_group(t, call, group, expected.local) &&
                  expect(t, call, "size", size, static_cast<int>(expected.local.size())) &&
                  expect(t, call, "rank", rank, position_in(expected.local, t.rank()));
  int peers = expected.is_inter() ? 0 : size;
  if (expected.is_inter()) {
    mpi::Group remote;
    CHECK_SYNC_MPI(t, MPI_Comm_remote_group(comm, remote.address()));
    CHECK_SYNC_MPI(t, MPI_Comm_remote_size(comm, &peers));
    is_right &= expect(t, call, "remote group", members_of(t, remote), expected.remote) &&
                expect(t, call, "remote size", peers, static_cast<int>(expected.remote.size()));
  }
  // Whatever the groups say, traffic must reach those ranks.
  const int me = t.rank();
  Ranks heard(std::max(peers, t.size()), -1);
  CHECK_SYNC_MPI(t, MPI_Allgather(&me, 1, MPI_INT, heard.data(), 1, MPI_INT, comm));
  heard.resize(expected.peers().size());
  return is_right && expect(t, call, "order of ranks in a collective", heard, expected.peers());
}

std::string comparison_text(int result) {
  if (result == MPI_IDENT) return "MPI_IDENT";
  if (result == MPI_CONGRUENT) return "MPI_CONGRUENT";
  if (result == MPI_SIMILAR) return "MPI_SIMILAR";
  return result == MPI_UNEQUAL ? "MPI_UNEQUAL" : std::to_string(result);
}

void expect_topology(Context& t, const std::string& call, MPI_Comm comm, int kind) {
  int found = -1;
  CHECK_SYNC_MPI(t, MPI_Topo_test(comm, &found));
  expect(t, call, "kind of topology", topology_text(found), topology_text(kind));
}

void expect_each_place_once(Context& t, const std::string& call, int mine, int places) {
  Ranks taken(t.size());
  PMPI_Allgather(&mine, 1, MPI_INT, taken.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::erase(taken, MPI_UNDEFINED);
  std::ranges::sort(taken);
  const auto placed = t.scope(
      "", {{"placed", taken == RankSet::all(t.size()).list() ? "every rank once" : "otherwise"}});
  expect(t, call, "set of ranks", taken, RankSet::all(places).list());
}

void on_each_parent(Context& t, const std::function<void(const Communicator& parent)>& body) {
  for (const CommShape& parent :
       {shape::world(), shape::duplicate_of(shape::reversed()), shape::reversed_halves()}) {
    const auto scope = t.on("comm", parent.name);
    with_communicator(t, parent, body);
  }
}

std::vector<int> Answer::taken(Context& t, const std::string& call) const {
  t.check(std::count(values_.end() - kGuard, values_.end(), kUnset) == kGuard, call,
          {ProblemKind::stray_write, "writes past the end of an array"});
  return {values_.begin(), values_.end() - kGuard};
}

}  // namespace commtest::suites::comm
