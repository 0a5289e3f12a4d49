// The constructors of intracommunicators.

#include <algorithm>
#include <array>
#include <limits>

#include "core/mpi/optional.hpp"
#include "core/support/machine.hpp"
#include "suites/comm/constructors.hpp"
#include "suites/comm/topics.hpp"

namespace commtest::suites::comm {
namespace {

using OfPosition = int (*)(int position);
constexpr int kHighest = std::numeric_limits<int>::max();

void expect_comparison(Context& t, MPI_Comm one, MPI_Comm other, const char* expected) {
  int result = -1;
  if (CHECK_MPI(t, MPI_Comm_compare(one, other, &result)))
    expect(t, "MPI_Comm_compare", "result", comparison_text(result), expected);
}

// Collective. The receives come in the other order than the sends.
void expect_own_context(Context& t, const char* call, MPI_Comm parent, MPI_Comm child) {
  const int rank = mpi::rank_in(parent);
  const int size = mpi::size_of(parent);
  const std::array sent = {1, 2};
  std::array received = {0, 0};
  std::array<MPI_Request, 4> requests{};
  for (const int i : {0, 1})
    SETUP_MPI(t, MPI_Isend(&sent[i], 1, MPI_INT, (rank + 1) % size, 0, i == 0 ? parent : child,
                           &requests[i]));
  for (const int i : {1, 0})
    SETUP_MPI(t, MPI_Irecv(&received[i], 1, MPI_INT, (rank + size - 1) % size, 0,
                           i == 0 ? parent : child, &requests[2 + i]));
  CHECK_SYNC_MPI(t, MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE));
  t.check(received == sent, call,
          {ProblemKind::wrong_order, "gives a communicator that shares its parent's messages"});
}

void copies(Context& t) {
  on_each_parent(t, [&](const Communicator& parent) {
    for_each_copier(t, [&](const Copier& copier) {
      const mpi::Comm copy = copier(t, parent.comm);
      if (copy.is_null()) return;
      expect_communicator(t, copier.call, {copy, parent.local});
      expect_topology(t, copier.call, copy, copier.topology);
      expect_own_context(t, copier.call, parent.comm, copy);
      expect_comparison(t, parent.comm, copy, "MPI_CONGRUENT");
    });
  });
}

// Each constructor on the result of each, which is freed at once.
void copies_of_copies(Context& t) {
  with_communicator(t, shape::odd_first(), [&](const Communicator& first) {
    for (const Copier& earlier : copiers()) {
      const auto scope =
          t.scope(fmt::format("on a communicator from {}", earlier.call), {{"comm", earlier.call}});
      for_each_copier(t, [&](const Copier& later) {
        mpi::Comm parent = earlier(t, first.comm);
        const mpi::Comm child = parent.is_null() ? mpi::Comm() : later(t, parent);
        parent.reset();
        if (child.is_null()) return;
        expect_communicator(t, later.call, {child, first.local});
        expect_topology(t, later.call, child, later.duplicates ? earlier.topology : later.topology);
      });
    }
  });
}

Ranks sorted_by(Ranks members, const Ranks& parent, OfPosition key) {
  std::ranges::stable_sort(members, {},
                           [&](int member) { return key(position_in(parent, member)); });
  return members;
}

const std::vector<std::pair<const char*, OfPosition>> kKeys = {
    {"equal", [](int) { return 5; }},
    {"falling", [](int position) { return -position; }},
    {"partly equal", [](int position) { return position % 3 == 1 ? 0 : 1; }},
    {"extreme",
     [](int position) { return position % 2 == 0 ? kHighest - position : -kHighest + position; }},
};

void splits(Context& t) {
  const std::vector<std::pair<const char*, OfPosition>> colours = {
      {"one", [](int) { return 0; }},
      {"two, far apart", [](int position) { return position % 2 * kHighest; }},
      {"each its own", [](int position) { return 65536 * position; }},
      {"some MPI_UNDEFINED", [](int position) { return position % 4 == 0 ? MPI_UNDEFINED : 7; }},
      {"all MPI_UNDEFINED", [](int) -> int { return MPI_UNDEFINED; }},
  };
  on_each_parent(t, [&](const Communicator& parent) {
    const int me = position_in(parent.local, t.rank());
    for (const auto& colour : colours) {
      for (const auto& [keys, key] : kKeys) {
        const auto scope = t.scope(fmt::format("colours: {}; keys: {}", colour.first, keys),
                                   {{"color", colour.first}, {"key", keys}});
        const int mine = colour.second(me);
        const Ranks members = those_of(parent.local, [&](int other) {
          return mine != MPI_UNDEFINED && colour.second(other) == mine;
        });
        mpi::Comm part;
        if (CHECK_MPI(t, MPI_Comm_split(parent.comm, mine, key(me), part.address())))
          expect_communicator(t, "MPI_Comm_split", {part, sorted_by(members, parent.local, key)});
      }
    }
  });
}

// A library may keep ranks of one host apart, but ranks of different hosts share no memory.
void splits_by_type(Context& t) {
  std::vector<std::size_t> hosts(t.size());
  const std::size_t host = std::hash<std::string>()(machine::host_name());
  PMPI_Allgather(&host, sizeof host, MPI_BYTE, hosts.data(), sizeof host, MPI_BYTE, MPI_COMM_WORLD);
  on_each_parent(t, [&](const Communicator& parent) {
    const int me = position_in(parent.local, t.rank());
    for (const int outsider : {-1, 0}) {
      for (const auto& [keys, key] : kKeys) {
        const auto scope = t.scope(
            fmt::format("keys: {}{}", keys, outsider < 0 ? "" : "; rank 0 gives MPI_UNDEFINED"),
            {{"key", keys},
             {"split_type", outsider < 0 ? "MPI_COMM_TYPE_SHARED" : "some MPI_UNDEFINED"}});
        Ranks members = those_of(parent.local, [&](int other) {
          return me != outsider && other != outsider && hosts[parent.local[other]] == host;
        });
        mpi::Comm part;
        const int type = me == outsider ? +MPI_UNDEFINED : +MPI_COMM_TYPE_SHARED;
        if (!CHECK_MPI(
                t, MPI_Comm_split_type(parent.comm, type, key(me), MPI_INFO_NULL, part.address())))
          continue;
        if (!part.is_null()) {
          mpi::Group group;
          SETUP_MPI(t, MPI_Comm_group(part, group.address()));
          const RankSet found = RankSet::of(members_of(t, group));
          t.warn_unless(
              std::erase_if(members,
                            [&](int rank) { return rank != t.rank() && !found.contains(rank); }) ==
                  0,
              "MPI_Comm_split_type", {ProblemKind::missing, "keeps ranks of one host apart"});
        }
        expect_communicator(t, "MPI_Comm_split_type",
                            {part, sorted_by(members, parent.local, key)});
      }
    }
  });
}

std::vector<Ranks> subgroups_of(const Ranks& parent) {
  return {{}, {parent.back()}, backwards(parent), backwards(those_of(parent, [](int i) {
            return i != 1;
          }))};
}

void creations(Context& t) {
  on_each_parent(t, [&](const Communicator& parent) {
    std::vector<Ranks> groups = subgroups_of(parent.local);
    // Ranks may give different groups, if those are disjoint.
    const int me = position_in(parent.local, t.rank());
    groups.push_back(backwards(those_of(parent.local, [&](int i) { return i % 2 == me % 2; })));
    for (const Ranks& members : groups) {
      const auto scope = t.scope("group=" + harness::show(members));
      const mpi::Group group = members.empty() ? mpi::Group() : group_of(t, members);
      const MPI_Group handle = members.empty() ? MPI_GROUP_EMPTY : group.get();
      const Ranks mine = position_in(members, t.rank()) == MPI_UNDEFINED ? Ranks() : members;
      mpi::Comm made;
      if (CHECK_MPI(t, MPI_Comm_create(parent.comm, handle, made.address())))
        expect_communicator(t, "MPI_Comm_create", {made, mine});
      // Only the members call this one.
      mpi::Comm among;
      if (mine == members &&
          CHECK_MPI(t, MPI_Comm_create_group(parent.comm, handle, 32767, among.address())))
        expect_communicator(t, "MPI_Comm_create_group", {among, mine});
    }
  });
}

void from_groups(Context& t) {
  const Ranks everyone = RankSet::all(t.size()).list();
  for (const Ranks& members : {everyone, backwards(everyone)}) {
    const bool is_in_order = members == everyone;
    const char* const tag = is_in_order ? "commtest.forwards" : "commtest.backwards";
    mpi::Comm made;
    if (!CHECK_MPI(t, MPI_Comm_create_from_group(group_of(t, members), tag, MPI_INFO_NULL,
                                                 MPI_ERRORS_RETURN, made.address())))
      continue;
    expect_communicator(t, "MPI_Comm_create_from_group", {made, members});
    expect_comparison(t, made, MPI_COMM_WORLD, is_in_order ? "MPI_CONGRUENT" : "MPI_SIMILAR");
    expect_communicator(t, "MPI_Comm_dup", {mpi::duplicate(t, made), members});
  }
}

void nonblocking_duplicates(Context& t) {
  constexpr int kPending = 4;
  on_each_parent(t, [&](const Communicator& parent) {
    std::array<mpi::Comm, kPending> made;
    std::array<MPI_Request, kPending> requests{};
    for (int i = 0; i < kPending; ++i)
      SETUP_MPI(t, MPI_Comm_idup(parent.comm, made[i].address(), &requests[i]));
    expect_communicator(t, "a communicator that is being duplicated", parent);
    if (!CHECK_MPI(t, MPI_Waitall(kPending, requests.data(), MPI_STATUSES_IGNORE))) return;
    for (int i = 0; i < kPending; ++i) {
      expect_communicator(t, "MPI_Comm_idup", {made[i], parent.local});
      expect_own_context(t, "MPI_Comm_idup", made[(i + 1) % kPending], made[i]);
    }
  });
}

// Rank 0 starts copies of two communicators. The others start one only when the other is complete.
void duplicates_in_other_orders(Context& t) {
  for (const int late : {0, 1}) {
    t.trial({"MPI_Comm_idup", {{"waiting", late == 0 ? "the older" : "the newer"}}}, [&] {
      const std::array parents = {mpi::duplicate(t, MPI_COMM_WORLD),
                                  mpi::duplicate(t, MPI_COMM_WORLD)};
      std::array<mpi::Comm, 2> made;
      std::array<MPI_Request, 2> requests{};
      const auto start = [&](int i) {
        SETUP_MPI(t, MPI_Comm_idup(parents.at(i), made.at(i).address(), &requests.at(i)));
      };
      if (t.rank() == 0) start(late);
      start(1 - late);
      CHECK_MPI(t, MPI_Wait(&requests.at(1 - late), MPI_STATUS_IGNORE));
      if (t.rank() != 0) start(late);
      CHECK_MPI(t, MPI_Wait(&requests.at(late), MPI_STATUS_IGNORE));
      expect_own_context(t, "MPI_Comm_idup", made[0], made[1]);
    });
  }
}

// All ranks start the two in the same order, but rank 0 completes the first before the second.
void duplicate_beside_collective(Context& t) {
  t.trial({"MPI_Comm_idup"}, [&] {
    const mpi::Comm parent = mpi::duplicate(t, MPI_COMM_WORLD);
    mpi::Comm made;
    std::array<MPI_Request, 2> requests{};
    const int mine = 1000 + t.rank();
    int sum = -1;
    SETUP_MPI(t, MPI_Comm_idup(parent, made.address(), &requests[0]));
    if (t.rank() == 0) CHECK_MPI(t, MPI_Wait(&requests[0], MPI_STATUS_IGNORE));
    SETUP_MPI(t, MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, parent, &requests[1]));
    if (CHECK_MPI(t, MPI_Wait(&requests[1], MPI_STATUS_IGNORE)))
      expect(t, "MPI_Iallreduce", "sum", sum, t.size() * (1999 + t.size()) / 2);
    CHECK_MPI(t, MPI_Wait(&requests[0], MPI_STATUS_IGNORE));
    expect_own_context(t, "MPI_Comm_idup", made, parent);
  });
}

void compared(Context& t) {
  const std::vector<CommShape> shapes = {shape::world(),     shape::self(),   shape::reversed(),
                                         shape::odd_first(), shape::halves(), shape::blocks_of(2)};
  std::vector<Communicator> all;
  std::vector<mpi::Comm> owners;
  for (const CommShape& one : shapes) {
    all.push_back(one.make(t));
    if (!one.predefined) owners.emplace_back(all.back().comm);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t j = 0; j < all.size(); ++j) {
      const auto scope = t.scope(fmt::format("of {} and {}", shapes[i].name, shapes[j].name));
      expect_comparison(t, all[i].comm, all[j].comm,
                        i == j                                                    ? "MPI_IDENT"
                        : all[i].local == all[j].local                            ? "MPI_CONGRUENT"
                        : std::ranges::is_permutation(all[i].local, all[j].local) ? "MPI_SIMILAR"
                                                                                  : "MPI_UNEQUAL");
    }
  }
}

void freed_while_pending(Context& t) {
  mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  const int rank = t.rank();
  const int previous = (rank + t.size() - 1) % t.size();
  const std::vector<int> sent(40000, rank);
  std::vector<int> received(sent.size(), -1);
  std::array<MPI_Request, 2> requests{};
  std::array<MPI_Status, 2> statuses{};
  SETUP_MPI(t, MPI_Irecv(received.data(), std::ssize(sent), MPI_INT, MPI_ANY_SOURCE, 0, comm,
                         &requests[0]));
  SETUP_MPI(t, MPI_Isend(sent.data(), std::ssize(sent), MPI_INT, (rank + 1) % t.size(), 0, comm,
                         &requests[1]));
  CHECK_MPI(t, MPI_Comm_free(comm.address()));
  t.check(comm.release() == MPI_COMM_NULL, "MPI_Comm_free",
          {ProblemKind::wrong_handle, "does not set the handle to MPI_COMM_NULL"});
  with_communicator(t, shape::reversed(), [&](const Communicator& successor) {
    expect_communicator(t, "a communicator that follows a freed one", successor);
    CHECK_MPI(t, MPI_Waitall(2, requests.data(), statuses.data()));
  });
  t.check(received == std::vector(sent.size(), previous) && statuses[0].MPI_SOURCE == previous,
          "a message on a freed communicator",
          {ProblemKind::wrong_value, "has wrong data or a wrong source"});
}

// More than a library with 11 bits for contexts has, unless it takes them back.
void contexts_return(Context& t) {
  for (int turn = 0; turn < 2100; ++turn) {
    mpi::Comm copy;
    if (!CHECK_MPI(t, MPI_Comm_dup(MPI_COMM_SELF, copy.address()))) return;
  }
}

}  // namespace

harness::Cases constructor_cases() {
  const char* const source = "Communicator Management";
  return {
      {.id = "comm.intra.copies",
       .claim = "Every constructor can give a congruent communicator, with a context of its own.",
       .source = source,
       .run = copies},
      {.id = "comm.intra.generations",
       .claim = "Every constructor works on the result of every other; only a duplicate keeps the "
                "topology.",
       .source = source,
       .run = copies_of_copies},
      {.id = "comm.intra.split",
       .claim = "MPI_Comm_split orders by key and then by old rank, for any keys and colours, and "
                "leaves out MPI_UNDEFINED.",
       .source = source,
       .run = splits},
      {.id = "comm.intra.split_type",
       .claim = "MPI_Comm_split_type joins no ranks of different hosts, and orders by key.",
       .source = source,
       .run = splits_by_type},
      {.id = "comm.intra.create",
       .claim = "MPI_Comm_create and MPI_Comm_create_group follow the group, which may be empty or "
                "differ between ranks.",
       .source = source,
       .run = creations},
      {.id = "comm.intra.from_group",
       .claim =
           "MPI_Comm_create_from_group needs no parent, and its result compares and copies as any "
           "other.",
       .source = source,
       .needs = {.symbols = {"MPI_Comm_create_from_group"}},
       .run = from_groups},
      {.id = "comm.intra.idup",
       .claim = "Several MPI_Comm_idup calls can be pending while their parent is used.",
       .source = source,
       .run = nonblocking_duplicates},
      {.id = "comm.intra.idup_order",
       .claim = "MPI_Comm_idup completes while one on another communicator waits for a rank.",
       .source = source,
       .needs = {.ranks = 2},
       .run = duplicates_in_other_orders},
      {.id = "comm.intra.idup_collective",
       .claim = "A nonblocking collective matches while MPI_Comm_idup is pending on some ranks.",
       .source = source,
       .needs = {.ranks = 2},
       .run = duplicate_beside_collective},
      {.id = "comm.intra.compare",
       .claim =
           "MPI_Comm_compare tells identical, congruent, similar and unequal communicators apart.",
       .source = source,
       .run = compared},
      {.id = "comm.intra.freed",
       .claim = "Messages complete although their communicator was freed.",
       .source = source,
       .run = freed_while_pending},
      {.id = "comm.intra.contexts",
       .claim = "Thousands of communicators can be made and freed, one after the other.",
       .source = source,
       .run = contexts_return},
  };
}

}  // namespace commtest::suites::comm
