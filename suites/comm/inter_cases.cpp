// Intercommunicators.

#include <algorithm>
#include <set>

#include "suites/comm/constructors.hpp"
#include "suites/comm/topics.hpp"

namespace commtest::suites::comm {
namespace {

// Both groups run backwards, their leaders are their last ranks, and the leaders meet in a
// communicator that is not the world.
void on_each_inter(Context& t,
                   const std::function<void(const Communicator& inter, bool is_low)>& body) {
  const Ranks everyone = backwards(RankSet::all(t.size()).list());
  with_communicator(t, shape::reversed(), [&](const Communicator& peer) {
    for (const int low : std::set{1, t.size() / 2}) {
      const auto scope =
          t.on("comm", fmt::format("an intercommunicator of {} and {} ranks", low, t.size() - low));
      const bool is_low = t.rank() < low;
      const Ranks local = those_of(everyone, [&](int i) { return (everyone[i] < low) == is_low; });
      const Ranks remote = those_of(everyone, [&](int i) { return (everyone[i] < low) != is_low; });
      const mpi::Comm side = mpi::split(t, MPI_COMM_WORLD, is_low ? 0 : 1, -t.rank());
      const int leader = static_cast<int>(local.size()) - 1;
      mpi::Comm inter;
      SETUP_MPI(t, MPI_Intercomm_create(side, leader, peer.comm, peer.address_of(remote.back()),
                                        32767, inter.address()));
      body({inter, local, remote}, is_low);
    }
  });
}

void created(Context& t) {
  on_each_inter(t, [&](const Communicator& inter, bool) {
    expect_communicator(t, "MPI_Intercomm_create", inter);
    expect_topology(t, "MPI_Intercomm_create", inter.comm, MPI_UNDEFINED);
  });
}

void expect_inter_comparison(Context& t, MPI_Comm one, MPI_Comm other, const char* expected) {
  int result = -1;
  if (CHECK_MPI(t, MPI_Comm_compare(one, other, &result)))
    expect(t, "MPI_Comm_compare", "result for an intercommunicator", comparison_text(result),
           expected);
}

void duplicated(Context& t) {
  on_each_inter(t, [&](const Communicator& inter, bool) {
    for (const Copier& copier : copiers()) {
      if (!copier.duplicates) continue;
      const mpi::Comm copy = copier(t, inter.comm);
      if (!expect_communicator(t, copier.call, {copy, inter.local, inter.remote}) && copy.is_null())
        continue;
      const mpi::Comm second = copier(t, copy);
      expect_communicator(t, copier.call, {second, inter.local, inter.remote});
      expect_inter_comparison(t, inter.comm, copy, "MPI_CONGRUENT");
    }
  });
}

// Either is empty unless both have members.
Communicator facing(MPI_Comm comm, const Ranks& local, const Ranks& remote) {
  return local.empty() || remote.empty() ? Communicator{comm} : Communicator{comm, local, remote};
}

void split_in_pairs(Context& t) {
  on_each_inter(t, [&](const Communicator& inter, bool is_low) {
    const int me = position_in(inter.local, t.rank());
    for (const int colours : {1, 2}) {
      const auto scope = t.with("colours", colours);
      const auto same = [&](int other) { return other % colours == me % colours; };
      // Only the higher group changes its order.
      const Ranks local = those_of(inter.local, same);
      const Ranks remote = those_of(inter.remote, same);
      mpi::Comm part;
      if (!CHECK_MPI(t, MPI_Comm_split(inter.comm, me % colours, is_low ? 0 : -me, part.address())))
        continue;
      const Communicator expected =
          facing(part, is_low ? local : backwards(local), is_low ? backwards(remote) : remote);
      if (!expect_communicator(t, "MPI_Comm_split", expected)) continue;
      const bool is_whole = local == inter.local && remote == inter.remote;
      const bool is_in_order = expected.local == inter.local && expected.remote == inter.remote;
      expect_inter_comparison(t, inter.comm, part,
                              is_in_order ? "MPI_CONGRUENT"
                              : is_whole  ? "MPI_SIMILAR"
                                          : "MPI_UNEQUAL");
    }
    mpi::Comm part;
    const bool leaves = !is_low && me == 0;
    const auto stays = [](int position) { return position > 0; };
    if (CHECK_MPI(t, MPI_Comm_split(inter.comm, leaves ? MPI_UNDEFINED : 3, 0, part.address()))) {
      expect_communicator(
          t, "MPI_Comm_split",
          is_low ? facing(part, inter.local, those_of(inter.remote, stays))
                 : facing(part, leaves ? Ranks() : those_of(inter.local, stays), inter.remote));
    }
  });
}

void created_from_groups(Context& t) {
  on_each_inter(t, [&](const Communicator& inter, bool is_low) {
    // The higher group leaves out its first rank, which may be its only one.
    const auto chosen = [](const Ranks& group, bool is_lower) {
      return backwards(those_of(group, [=](int position) { return is_lower || position > 0; }));
    };
    const Ranks local = chosen(inter.local, is_low);
    const mpi::Group group = local.empty() ? mpi::Group() : group_of(t, local);
    mpi::Comm made;
    if (CHECK_MPI(t, MPI_Comm_create(inter.comm, local.empty() ? MPI_GROUP_EMPTY : group.get(),
                                     made.address())))
      expect_communicator(
          t, "MPI_Comm_create",
          facing(made, position_in(local, t.rank()) == MPI_UNDEFINED ? Ranks() : local,
                 chosen(inter.remote, !is_low)));
  });
}

// Any value but 0 is true. Where both groups say the same, either may come first.
void merged(Context& t) {
  on_each_inter(t, [&](const Communicator& original, bool is_low) {
    const mpi::Comm inter = mpi::duplicate(t, original.comm);
    for (const auto& [low_says, high_says] :
         {std::pair(0, 1), {1, 0}, {2, 0}, {0, -1}, {0, 0}, {1, 1}}) {
      const auto scope = t.scope(fmt::format("high={} and {}", low_says, high_says),
                                 {{"high", fmt::format("{} and {}", low_says, high_says)}});
      const int high = is_low ? low_says : high_says;
      mpi::Comm whole;
      if (!CHECK_MPI(t, MPI_Intercomm_merge(low_says == 0 ? original.comm : inter.get(), high,
                                            whole.address())))
        continue;
      const bool we_are_last = low_says == high_says
                                   ? mpi::rank_in(whole) != position_in(original.local, t.rank())
                                   : high != 0;
      expect_communicator(t, "MPI_Intercomm_merge",
                          {whole, we_are_last ? joined(original.remote, original.local)
                                              : joined(original.local, original.remote)});
    }
  });
}

}  // namespace

harness::Cases inter_cases() {
  const char* const source = "Inter-Communication";
  return {
      {.id = "comm.inter.create",
       .claim =
           "MPI_Intercomm_create joins two groups in their own orders, whichever ranks lead them.",
       .source = source,
       .needs = {.ranks = 2},
       .run = created},
      {.id = "comm.inter.dup",
       .claim = "A duplicate of an intercommunicator, and of that duplicate, has both its groups.",
       .source = source,
       .needs = {.ranks = 2},
       .run = duplicated},
      {.id = "comm.inter.split",
       .claim =
           "MPI_Comm_split pairs equal colours, and gives MPI_COMM_NULL for one that a side lacks.",
       .source = source,
       .needs = {.ranks = 2},
       .run = split_in_pairs},
      {.id = "comm.inter.subgroups",
       .claim = "MPI_Comm_create joins a subgroup of each side, unless one is empty.",
       .source = source,
       .needs = {.ranks = 2},
       .run = created_from_groups},
      {.id = "comm.inter.merge",
       .claim =
           "MPI_Intercomm_merge puts the group that says high last, and keeps each group's order.",
       .source = source,
       .needs = {.ranks = 2},
       .run = merged},
  };
}

}  // namespace commtest::suites::comm
